_target_: cgain.methods.plus.method.ClassifierGAINPlusMethod
