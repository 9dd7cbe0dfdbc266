_target_: cgain.methods.classifier_gain_plus.ClassifierGAINPlusMethod
members: 1
