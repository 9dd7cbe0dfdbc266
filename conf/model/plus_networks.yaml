_target_: cgain.methods.plus.method.ClassifierGAINPlusMethod
splines: false
trees: false
