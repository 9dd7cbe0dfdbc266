_target_: cgain.methods.plus.method.ClassifierGAINPlusMethod
added_gaps: false
