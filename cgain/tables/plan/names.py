"""What a column's name suggests. How its cells behave counts for more."""

import re
from functools import cache

PATIENT_IF_WORDS = "pt"  # in numbers, it is the prothrombin time

_PATIENT = re.compile(
    r"(unique|anon)?(patient|pat|pt|subject|subj|person|participant)"
    r"(id|identifier|no|nr|nbr|num|number|code|key|name)|"
    r"(full)?name|patient|subject|participant|id|pid|mrn|ssn|usubjid|nhs(no|number)|"
    r"medicalrecord(no|number)"
)
_RECORD = re.compile(
    r"(record|case|study|stay|icustay|patientunitstay|encounter|visit|hadm|admission|row|chart|"
    r"account|hospital|sample|serial)(id|no|nr|nbr|num|number)|index|level0|unnamed\d+"
)
_PERSONAL = re.compile(
    r"(patient|pt|subject|participant)?((first|last|full|given|family|middle|sur|fore)?name|"
    r"initials|email|(home|street)?address|(tele)?phone(no|number)?)"
)
_GROUP = re.compile(
    r"hosp|site|cent(er|re|ro)|clini|klini|ward|unit|practice|facility|provider|surgeon|doctor|"
    r"physician|region|county|country|zip|postcode|diag|dx|icd|drg|procedure|drug"
)
_NOTES = {"note", "notes", "comment", "comments", "remark", "remarks", "narrative"}
_DATES = {"date", "datetime", "timestamp", "dob", "dod", "birthdate", "datum", "fecha"}
_VALUES = {"value", "valuenum", "val", "result", "wert", "valor", "valeur", "valore", "waarde"}


def spaced(name: str) -> str:
    """With a space between the words of camelCase."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


@cache
def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", spaced(name).lower())


def names_patients(name: str, *, holds_words: bool) -> bool:
    """Such as `mrn` or `subject_id`. `holds_words` says whether the column's cells do."""
    compact = "".join(_words(name))
    return bool(_PATIENT.fullmatch(compact)) or (holds_words and compact == PATIENT_IF_WORDS)


def names_personal_details(name: str) -> bool:
    """Such as `surname` or `email`."""
    return bool(_PERSONAL.fullmatch("".join(_words(name))))


def names_codes(name: str) -> bool:
    """Such as `site_id`, whose numbers have no order."""
    return _words(name)[-1:] in (["id"], ["identifier"], ["uuid"], ["guid"], ["mrn"])


def names_records(name: str) -> bool:
    """Such as `stay_id` or `case_no`, of which a patient may have several."""
    return names_codes(name) or bool(_RECORD.fullmatch("".join(_words(name))))


def names_groups(name: str) -> bool:
    """Places, carers and diagnoses, which many patients share."""
    return any(map(_GROUP.match, _words(name)))


def names_notes(name: str) -> bool:
    """Such as `nurse_comment`."""
    return not _NOTES.isdisjoint(_words(name)[-1:])


def names_dates(name: str) -> bool:
    """Such as `dob` or `admission_date`."""
    return not _DATES.isdisjoint(_words(name))


def names_values(name: str) -> bool:
    """A name that does not say what was measured."""
    return not _VALUES.isdisjoint(_words(name)[-1:])
