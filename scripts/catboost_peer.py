"""What an analyst would write without cgain: pandas and CatBoost, on its defaults."""

import sys

import pandas as pd
from catboost import CatBoostClassifier

job, table, model_path, out = sys.argv[1:]
frame = pd.read_csv(table)
X = frame.drop(columns="died")
text = list(X.select_dtypes(exclude="number"))
X[text] = X[text].fillna("")
model = CatBoostClassifier(cat_features=text, verbose=False, allow_writing_files=False)
if job == "fit":
    model.fit(X, frame["died"]).save_model(model_path)
elif job == "predict":
    frame["risk"] = model.load_model(model_path).predict_proba(X)[:, 1]
    frame.to_csv(out, index=False)
else:
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import StratifiedKFold

    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, frame["died"]):
        risk = model.fit(X.iloc[train], frame["died"].iloc[train]).predict_proba(X.iloc[test])
        print(roc_auc_score(frame["died"].iloc[test], risk[:, 1]))
