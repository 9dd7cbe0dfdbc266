_target_: cgain.methods.plus.method.ClassifierGAINPlusMethod
label_aware: false
