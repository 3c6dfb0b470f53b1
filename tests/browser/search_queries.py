"""Queries for each page, worded as courses and textbooks word their topics.

They follow the topics of Stanford's CS229, An Introduction to Statistical Learning, Mitchell's
Machine Learning, Zhou Zhihua's 机器学习 and Li Hang's 统计学习方法, with students' variants.
"""

LESSONS = {
    "information/self-information": "surprisal; information content; 自信息",
    "information/entropy": (
        "entropy; Shannon entropy; what is entropy?; entropy formula; Huffman code; "
        "信息熵; 经验熵; entropy in decision trees"
    ),
    "information/cross-entropy": (
        "cross entropy; crossentropy; KL divergence; Kullback-Leibler; log-loss; "
        "maximum likelihood estimation; 交叉熵损失函数; KL散度; 相对熵"
    ),
    "information/information-gain": (
        "information gain; mutual information; conditional entropy; "
        "splitting criterion; how to calculate information gain; 信息增益; 条件熵; 划分选择"
    ),
    "information/gain-ratio": (
        "gain ratio; split info; attributes with many values; 增益率; 信息增益比"
    ),
    "information/gini": "Gini index; gini vs entropy; classification error rate; 基尼; 基尼指数",
    "regression/linear-model": (
        "linear regression; simple linear regression; multiple linear regression; cost function; "
        "MSE; RSS; R²; R2; R^2; r-squared; coefficient of determination; 线性回归; 均方误差"
    ),
    "regression/gradient-descent": (
        "gradient descent; learning rate; feature scaling; standardization; local minima; "
        "gradient descent for linear regression; gradient decent; 梯度下降法; 什么是学习率"
    ),
    "regression/stochastic-descent": (
        "SGD; LMS algorithm; Widrow-Hoff; minibatch; batch gradient descent; epochs; 随机梯度下降"
    ),
    "regression/least-squares": (
        "OLS; the normal equations; normal equation derivation; least squares revisited; "
        "collinearity; t-statistic; pseudo-inverse; Gauss Markov; 最小二乘法; 正规方程"
    ),
    "regression/descent-or-closed-form": (
        "Newton's method; newtons method; gradient descent vs normal equation; 闭式解"
    ),
    "regression/polynomial": "polynomial regression; underfitting; basis functions",
    "regression/locally-weighted": (
        "locally weighted linear regression; LOESS; nonparametric; "
        "curse of dimensionality; 局部加权"
    ),
    "regression/stepwise": (
        "subset selection; forward stepwise selection; backward elimination; AIC; BIC; 逐步回归"
    ),
    "regression/ridge": (
        "ridge; regularization; regularisation; L2 regularization; shrinkage methods; "
        "weight decay; 岭回归; 正则化"
    ),
    "regression/lasso": (
        "the Lasso; L1 regularization; sparsity; lasso vs ridge; L1正则化; 坐标下降法"
    ),
    "regression/elastic-net": "elastic net; elasticnet; 弹性网络",
    "regression/categorical-features": (
        "dummy variable; dummy variable trap; prediction interval; leverage; Cook's distance; "
        "regression diagnostics; 虚拟变量; 预测区间"
    ),
    "regression/logistic": (
        "logistic regression; sigmoid; log odds; odds ratio; softmax; perfect separation; "
        "逻辑回归; 对数几率回归"
    ),
    "trees/what-a-tree-is": (
        "decision trees; decision tree representation; terminal nodes; leaves; 决策树; 叶结点"
    ),
    "trees/id3": (
        "ID3; inductive bias in decision tree learning; play tennis; ID3算法; 决策树的生成"
    ),
    "trees/forty-lines": "decision tree from scratch; implement a decision tree in Python",
    "trees/splitting-and-binning": (
        "continuous-valued attributes; discretization; MDL principle; 连续值处理; 离散化"
    ),
    "trees/c45": "C4.5; c45; J48; handling missing attribute values; 缺失值处理; C4.5的生成算法",
    "trees/cart-classification": "CART; recursive binary splitting; variable importance; CART算法",
    "trees/cart-regression": "regression trees; variance reduction; 最小二乘回归树",
    "trees/overfitting": (
        "overfitting; over-fitting; avoiding overfitting the data; Occam’s razor; occams razor; "
        "generalization error; 经验误差与过拟合"
    ),
    "trees/pruning": (
        "tree pruning; reduced error pruning; cost complexity pruning; weakest link pruning; "
        "prepruning; ccp_alpha; 剪枝处理; 决策树的剪枝; 后剪枝"
    ),
    "trees/c50": "C5.0; rule post-pruning; cost-sensitive learning",
    "trees/chaid": "CHAID; chi-squared test; chi2; χ²; p value; Bonferroni; 卡方检验",
    "trees/quest": "QUEST; ANOVA; QDA",
    "trees/six-trees": "ID3 vs C4.5 vs CART",
    "trees/drawing-trees": "visualize a decision tree; plot_tree; 决策树可视化",
    "projects/regression": "regression project; baseline model; imputation",
    "projects/classification": "classification project; palmer penguins",
    "evaluation/cross-validation": (
        "k-fold cross-validation; LOOCV; the validation set approach; data leakage; "
        "stratified k-fold; nested cross validation; 交叉验证法; 留出法"
    ),
    "evaluation/bias-variance": "bias-variance tradeoff; learning curves; 偏差与方差",
    "evaluation/classification-metrics": (
        "confusion matrix; precision and recall; F1 score; ROC curve; AUC; 混淆矩阵; 查准率"
    ),
    "ensembles/random-forests": "random forests; bagging; out-of-bag error; 随机森林",
    "ensembles/adaboost": "AdaBoost; SAMME; exponential loss; weak learner",
    "ensembles/gradient-boosting": "gradient boosting; GBDT; XGBoost; LightGBM; 梯度提升",
}

OTHER_PAGES = {
    "index": "install; how to install mlnotes",
    "toolbox/pandas": "pandas; groupby",
    "toolbox/numpy": "numpy; np.linalg.lstsq; broadcasting",
    "toolbox/scikit-learn": "sklearn; scikit-learn",
    "reference/api/tables": "read_table; Table",
    "reference/api/trees": "CARTClassifier",
    "reference/api/regression": "ElasticNet",
    "reference/glossary": "glossary",
    "reference/notation": "notation",
    "practice/worksheets": "worksheets",
}

# For the Chinese edition. Many are no term of the glossary, so only the lessons' words can match.
IN_CHINESE = {
    "index": "安装; 怎么安装",
    "information/entropy": "熵; 什么是信息熵; 哈夫曼编码; 熵的单位",
    "information/information-gain": "信息增益怎么算; 条件熵和互信息; information gain",
    "information/gain-ratio": "信息增益比; 偏好取值多的特征",
    "information/gini": "基尼指数和熵的区别; 基尼",
    "regression/gradient-descent": "学习率太大; 梯度下降不收敛; 特征缩放",
    "regression/least-squares": "正规方程推导; 最小二乘的几何意义; 矩阵不可逆",
    "regression/ridge": "岭回归; L2正则化",
    "regression/lasso": "lasso为什么稀疏; 坐标下降",
    "regression/logistic": "逻辑回归; 对数几率回归; sigmoid函数",
    "trees/id3": "ID3算法步骤; ID3的缺点",
    "trees/c45": "C4.5缺失值处理",
    "trees/what-a-tree-is": "叶节点; 根结点",
    "trees/pruning": "预剪枝和后剪枝; 代价复杂度剪枝",
    "evaluation/cross-validation": "k折交叉验证; 数据泄露",
    "evaluation/classification-metrics": "精确率和召回率; ROC曲线怎么画",
    "ensembles/random-forests": "袋外误差; 特征重要性",
    "ensembles/adaboost": "AdaBoost样本权重更新",
    "textbooks/zhou": "西瓜书; 周志华",
    "textbooks/li-hang": "统计学习方法; 李航",
    "toolbox/numpy": "numpy广播",
    "toolbox/re": "正则表达式",
    "practice/worksheets": "练习卷",
    "practice/workbench": "计算台",
    "reference/glossary": "术语表",
}
