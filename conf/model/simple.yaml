_target_: cgain.methods.simple.SimpleMethod
