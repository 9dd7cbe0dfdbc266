"""The columns of the PhysioNet/CinC Challenge 2019 files."""

from cgain.schema import Column, Schema

CLINICAL = (
    *("HR", "O2Sat", "Temp", "SBP", "MAP", "DBP", "Resp", "EtCO2"),
    *("BaseExcess", "HCO3", "FiO2", "pH", "PaCO2", "SaO2", "AST", "BUN", "Alkalinephos"),
    *("Calcium", "Chloride", "Creatinine", "Bilirubin_direct", "Glucose", "Lactate"),
    *("Magnesium", "Phosphate", "Potassium", "Bilirubin_total", "TroponinI", "Hct", "Hgb"),
    *("PTT", "WBC", "Fibrinogen", "Platelets"),
)
HOUR = "ICULOS"  # hours since admission to the ICU, from 1
FEATURES = (*CLINICAL, "Age", "Gender", "Unit1", "Unit2", "HospAdmTime", HOUR)
BINARY = ("Gender", "Unit1", "Unit2")
LABEL = "SepsisLabel"
COLUMNS = (*FEATURES, LABEL)
PATIENT = "Patient_ID"  # only in Kaggle's single CSV
UNFINISHED = ".cgain-unfinished"  # lies among the files until their download is complete

SCHEMA: Schema = tuple(
    Column(name, "binary", ("0", "1")) if name in BINARY else Column(name) for name in FEATURES
)


def is_patient_file(name: str) -> bool:
    """Whether a file's name is a patient's. macOS adds a "._" twin of each to its archives."""
    return name.lower().endswith(".psv") and not name.startswith(".")
