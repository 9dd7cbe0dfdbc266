_target_: cgain.methods.reference.boosting.BoostingMethod
