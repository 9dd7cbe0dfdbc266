"""The columns of the UCSF trauma cohort, as the paper's Appendix A names and orders them."""

from cgain.schema import Column, Schema

TARGET = "MOF"


def _flag(name: str) -> Column:
    return Column(name, "binary", ("0", "1"))


SCHEMA: Schema = (
    _flag("Gender"),  # 1 is male
    Column("Age"),
    Column("BMI"),
    _flag("TBI"),
    Column("AIS-Head"),
    Column("AIS-Chest"),
    Column("ISS"),
    Column("GCS"),
    _flag("Vasopressor"),
    _flag("Heparin_gtt"),
    _flag("Factor VII treatment"),
    _flag("Thromboembolic complication"),
    Column("numribfxs"),
    Column("WBC"),
    Column("HCT"),
    Column("HGB"),
    Column("Bun"),
    Column("Creatinine"),
    Column("D-Dimer"),
    Column("Factor VII"),
    Column("PLTs"),
    Column("PTT"),
    Column("Serumco2"),
    Column("HR"),
    Column("Respiratory"),
    Column("SBP"),
    Column("Blood_units"),
    Column("Crystalloids"),
    Column("FFP_Units"),
)
