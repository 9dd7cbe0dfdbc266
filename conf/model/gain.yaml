_target_: cgain.methods.gain.GAINMethod
