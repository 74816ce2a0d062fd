"""The input checks and the careful solvers behind the models. No lesson needs you to read them.

inputs, targets, series         check what the reader passes
categories, placement           place a basis on the inputs
stable, design, qr, whitening   turn a basis into columns that lose few digits, and find their rank
splines                         the B-splines
least_squares                   LinearRegression's solvers
lasso, wide_lasso               with a lasso
newton, separation              LogisticRegression's
many_rows, many_classes         for large tables
posterior                       BayesianRegression's
textbook, resampling            the parts of standard errors, and of the bootstrap
scoring, leave_one_out          the parts of cross-validation
recording, equations            the record of a descent, and the printed form of a trendline
estimator, display, progress    settings, as scikit-learn expects them; showing a model or a wait
"""
