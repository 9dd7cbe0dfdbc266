_target_: cgain.methods.paper.classifier_gain.ClassifierGAINMethod
