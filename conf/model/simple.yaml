_target_: cgain.methods.paper.simple.SimpleMethod
