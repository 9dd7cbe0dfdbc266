_target_: cgain.methods.boosting.BoostingMethod
