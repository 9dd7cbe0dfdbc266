_target_: cgain.methods.paper.mice.MiceMethod
