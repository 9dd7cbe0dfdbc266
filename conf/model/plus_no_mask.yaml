_target_: cgain.methods.classifier_gain_plus.ClassifierGAINPlusMethod
mask_input: false
