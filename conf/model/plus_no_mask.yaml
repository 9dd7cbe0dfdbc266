_target_: cgain.methods.plus.method.ClassifierGAINPlusMethod
mask_input: false
