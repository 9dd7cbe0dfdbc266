_target_: cgain.methods.mice.MiceMethod
