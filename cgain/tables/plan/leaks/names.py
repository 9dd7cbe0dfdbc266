"""What a column's name hints about when it was recorded."""

import re
import unicodedata

from cgain.tables.plan.names import spaced

# Patterns over a name's words. English comes first; then German, Dutch and the Nordic languages;
# then French, Spanish, Portuguese and Italian; then others.
_MEANINGS = {
    "earlier": (
        r"\bpre\b|\bpre ?(op|adm|hosp|icu|treat|morbid|dict)|\bprev(ious|ia|io)?\b|\bprior|before",
        r"\bbase|\badm|\bentry|\binitial|histor|\bhx\b|\bfam|\b(fa|mo)ther|\bparent|\bpast\b",
        r"\bonset|sympt|\bgest|\bpred\b|\bexpected|\brisk\b|\bsex|\bgender|\bage\b(?! at)",
        r"\bvor(her|erkr)?\b|aufnahme|anamnes|^alter$|geschlecht|leeftijd|geslacht",
        r"anteced|entree|ingres|\bedad\b|\bidade\b|^eta$|^sesso$|入院时|入院時|既往|年龄|年齢",
    ),
    "later": (
        r"death|dead(?! ?space)|\b\w?died|deceas|alive|expire|\bmort|fatal|surv(?!ey|eil)|autops",
        r"disch|\bdisposition|outcome|follow|\bfup?\b|\bfu(time|stat|day|date)|censor|\bfinal\b",
        r"\blast ?(contact|seen|visit|known)|\b(os|pfs|dfs|rfs|efs|dss|dod|dth|tte)\b|\bexit\b",
        r"^(vital )?status$|^events?$|recurr?(ence|ed)?\b|relaps|progression|readmi|complicat",
        r"\bstay\b|\blos\b",
        r"\btod\b|todes|verstorb|sterbe|uberleb|entlass|verweil|liegedauer|rezidiv|komplik",
        r"overle[dv]|overlijd|ontslag|ligduur|opnameduur|utskriv|udskriv|vardtid|liggetid",
        r"\bdeces|decede|sortie|sejour|\bsuivi|recidiv|muert|fallec|defunc|exitus|\bobito",
        r"\balta\b|egreso|estancia|seguim|sobrevi|superviv|desfecho|permanencia|complica[cz]",
        r"dimission|degenza|sopravviv|\besito|\bzgon|wypis|pobyt|taburcu|\bolum\b|yatıs sure",
        r"смерт|умер|выписк|исход\b|койко|死亡|出院|退院|转归|転帰|随访|生存|住院天|在院日|사망|퇴원",
    ),
    "days": (
        r"days\b|\bhours\b|\bhrs\b|los\b|tage\b|stunden|dagen|dagar|\bdage\b",
        r"\bjours|heures|\bdias\b|\bhoras|giorni|\bdni\b|дней|\bдни|天数|日数|일수",
    ),
    "time": (
        r"time(?!s\b)|\bdur(ation)?\b|months|weeks|^t$|zeit|dauer|monate|tijd|duur|\btid\b",
        r"\btemps|duree|\bmois\b|tiempo|\btempo\b|dura(cion|cao|ta)|\bmes(es|i)\b",
        r"\bczas|время|时间|時間|期間|기간",
    ),
}


def _plain(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


_PATTERNS = {meaning: re.compile(_plain("|".join(parts))) for meaning, parts in _MEANINGS.items()}


def meaning(name: str) -> str:
    """The first of `earlier`, `later`, `days` and `time` that the name speaks of; else nothing."""
    words = " ".join(re.findall(r"[^\W\d_]+", spaced(_plain(name)).casefold()))
    return next((found for found, pattern in _PATTERNS.items() if pattern.search(words)), "")
