"""The methods that cgain ships, in the order in which reports list them."""

from cgain.methods.interface import Method
from cgain.methods.paper.classifier_gain import ClassifierGAINMethod
from cgain.methods.paper.gain import GAINImputerMethod, GAINMethod
from cgain.methods.paper.mice import MiceMethod
from cgain.methods.paper.simple import SimpleMethod
from cgain.methods.plus.generator.method import PlusImputerMethod
from cgain.methods.plus.method import ClassifierGAINPlusMethod
from cgain.methods.reference.boosting import BoostingMethod
from cgain.methods.reference.logistic import LogisticMethod

METHODS: dict[str, type[Method]] = {
    method.name: method
    for method in (
        ClassifierGAINPlusMethod,
        ClassifierGAINMethod,
        SimpleMethod,
        MiceMethod,
        GAINMethod,
        BoostingMethod,
        LogisticMethod,
        PlusImputerMethod,
        GAINImputerMethod,
    )
}
DEFAULT = ClassifierGAINPlusMethod.name  # what `cgain fit` trains
UPPER_BOUND = SimpleMethod.name  # the paper's, when no cells are hidden
SAVABLE = [name for name, kind in METHODS.items() if kind.saved_as and kind.gives_risk]
