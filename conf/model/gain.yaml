_target_: cgain.methods.paper.gain.GAINMethod
