_target_: cgain.methods.classifier_gain_plus.ClassifierGAINPlusMethod
adversary: 0.1
