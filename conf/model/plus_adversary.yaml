_target_: cgain.methods.plus.method.ClassifierGAINPlusMethod
adversary: 0.1
