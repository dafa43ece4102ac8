---
# Source: catalog/templates/controller-manager-rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: demo-catalog-controller-manager
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: controller-manager
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
---
# Source: catalog/templates/webhook-rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: demo-catalog-webhook
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
---
# Source: catalog/templates/webhook-registration.yaml
apiVersion: v1
kind: Secret
metadata:
  name: demo-catalog-webhook
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
type: kubernetes.io/tls
data:
  ca.crt: Z2VuZXJhdGVk
  tls.crt: Z2VuZXJhdGVk
  tls.key: Z2VuZXJhdGVk
---
# Source: catalog/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterservicebrokers.servicecatalog.k8s.io
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: api
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
    # The controller manager finds its CRDs by this label.
    svcat: "true"
  annotations:
    # The API server refuses a group under k8s.io that does not say how it was reviewed.
    api-approved.kubernetes.io: unapproved, predates the review process
    helm.sh/resource-policy: keep
spec:
  group: servicecatalog.k8s.io
  scope: Cluster
  names:
    kind: ClusterServiceBroker
    plural: clusterservicebrokers
    singular: clusterservicebroker
    categories: [svcat]
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        # The webhook validates the fields.
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
---
# Source: catalog/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterserviceclasses.servicecatalog.k8s.io
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: api
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
    # The controller manager finds its CRDs by this label.
    svcat: "true"
  annotations:
    # The API server refuses a group under k8s.io that does not say how it was reviewed.
    api-approved.kubernetes.io: unapproved, predates the review process
    helm.sh/resource-policy: keep
spec:
  group: servicecatalog.k8s.io
  scope: Cluster
  names:
    kind: ClusterServiceClass
    plural: clusterserviceclasses
    singular: clusterserviceclass
    categories: [svcat]
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        # The webhook validates the fields.
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
---
# Source: catalog/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterserviceplans.servicecatalog.k8s.io
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: api
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
    # The controller manager finds its CRDs by this label.
    svcat: "true"
  annotations:
    # The API server refuses a group under k8s.io that does not say how it was reviewed.
    api-approved.kubernetes.io: unapproved, predates the review process
    helm.sh/resource-policy: keep
spec:
  group: servicecatalog.k8s.io
  scope: Cluster
  names:
    kind: ClusterServicePlan
    plural: clusterserviceplans
    singular: clusterserviceplan
    categories: [svcat]
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        # The webhook validates the fields.
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
---
# Source: catalog/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicebindings.servicecatalog.k8s.io
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: api
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
    # The controller manager finds its CRDs by this label.
    svcat: "true"
  annotations:
    # The API server refuses a group under k8s.io that does not say how it was reviewed.
    api-approved.kubernetes.io: unapproved, predates the review process
    helm.sh/resource-policy: keep
spec:
  group: servicecatalog.k8s.io
  scope: Namespaced
  names:
    kind: ServiceBinding
    plural: servicebindings
    singular: servicebinding
    categories: [svcat]
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        # The webhook validates the fields.
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
---
# Source: catalog/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicebrokers.servicecatalog.k8s.io
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: api
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
    # The controller manager finds its CRDs by this label.
    svcat: "true"
  annotations:
    # The API server refuses a group under k8s.io that does not say how it was reviewed.
    api-approved.kubernetes.io: unapproved, predates the review process
    helm.sh/resource-policy: keep
spec:
  group: servicecatalog.k8s.io
  scope: Namespaced
  names:
    kind: ServiceBroker
    plural: servicebrokers
    singular: servicebroker
    categories: [svcat]
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        # The webhook validates the fields.
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
---
# Source: catalog/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: serviceclasses.servicecatalog.k8s.io
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: api
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
    # The controller manager finds its CRDs by this label.
    svcat: "true"
  annotations:
    # The API server refuses a group under k8s.io that does not say how it was reviewed.
    api-approved.kubernetes.io: unapproved, predates the review process
    helm.sh/resource-policy: keep
spec:
  group: servicecatalog.k8s.io
  scope: Namespaced
  names:
    kind: ServiceClass
    plural: serviceclasses
    singular: serviceclass
    categories: [svcat]
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        # The webhook validates the fields.
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
---
# Source: catalog/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: serviceinstances.servicecatalog.k8s.io
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: api
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
    # The controller manager finds its CRDs by this label.
    svcat: "true"
  annotations:
    # The API server refuses a group under k8s.io that does not say how it was reviewed.
    api-approved.kubernetes.io: unapproved, predates the review process
    helm.sh/resource-policy: keep
spec:
  group: servicecatalog.k8s.io
  scope: Namespaced
  names:
    kind: ServiceInstance
    plural: serviceinstances
    singular: serviceinstance
    categories: [svcat]
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        # The webhook validates the fields.
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
---
# Source: catalog/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: serviceplans.servicecatalog.k8s.io
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: api
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
    # The controller manager finds its CRDs by this label.
    svcat: "true"
  annotations:
    # The API server refuses a group under k8s.io that does not say how it was reviewed.
    api-approved.kubernetes.io: unapproved, predates the review process
    helm.sh/resource-policy: keep
spec:
  group: servicecatalog.k8s.io
  scope: Namespaced
  names:
    kind: ServicePlan
    plural: serviceplans
    singular: serviceplan
    categories: [svcat]
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        # The webhook validates the fields.
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true

---
# Source: catalog/templates/controller-manager-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: apps-demo-catalog-controller-manager
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: controller-manager
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
rules:
  - apiGroups: [servicecatalog.k8s.io]
    resources: ["*"]
    verbs: [get, list, watch, create, update, patch, delete]
  # A binding's credentials go into a Secret in the binding's namespace.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, update, patch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list]
---
# Source: catalog/templates/webhook-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: apps-demo-catalog-webhook
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
rules:
  - apiGroups: [servicecatalog.k8s.io]
    resources: ["*"]
    verbs: [get, list, watch]
  # Whoever registers a broker must be allowed to read its credentials.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list]
---
# Source: catalog/templates/controller-manager-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: apps-demo-catalog-controller-manager
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: controller-manager
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: apps-demo-catalog-controller-manager
subjects:
  - kind: ServiceAccount
    name: demo-catalog-controller-manager
    namespace: "apps"
---
# Source: catalog/templates/webhook-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: apps-demo-catalog-webhook
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: apps-demo-catalog-webhook
subjects:
  - kind: ServiceAccount
    name: demo-catalog-webhook
    namespace: "apps"

---
# Source: catalog/templates/controller-manager-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: demo-catalog-controller-manager
  namespace: apps
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: controller-manager
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
rules:
  # The cluster's id and the leader's lock.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update]
---
# Source: catalog/templates/controller-manager-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: demo-catalog-controller-manager
  namespace: apps
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: controller-manager
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: demo-catalog-controller-manager
subjects:
  - kind: ServiceAccount
    name: demo-catalog-controller-manager
    namespace: "apps"

---
# Source: catalog/templates/webhook-service.yaml
apiVersion: v1
kind: Service
metadata:
  name: demo-catalog-webhook
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
spec:
  selector:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
  ports:
    - {name: https, port: 443, targetPort: https}

---
# Source: catalog/templates/controller-manager-deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo-catalog-controller-manager
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: controller-manager
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
spec:
  replicas: 1
  # With no election, the old and the new pod must not run together.
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: catalog
      app.kubernetes.io/instance: "demo"
      app.kubernetes.io/component: controller-manager
  template:
    metadata:
      labels:
        app.kubernetes.io/name: catalog
        app.kubernetes.io/instance: "demo"
        app.kubernetes.io/component: controller-manager
        app.kubernetes.io/version: "v0.3.1"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: catalog-1.0.0
    spec:
      serviceAccountName: demo-catalog-controller-manager
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: controller-manager
          image: "quay.io/kubernetes-service-catalog/service-catalog:v0.3.1"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
          args:
            - controller-manager
            - --secure-port=8444
            - --cluster-id-configmap-namespace=apps
            - --resync-interval=5m
            - --broker-relist-interval=24h
            - --leader-elect=false
            - --leader-election-namespace=apps
            - --leader-elect-resource-lock=configmaps
            - -v=2
          ports:
            - {name: https, containerPort: 8444}
          readinessProbe:
            httpGet: {path: /healthz/ready, port: https, scheme: HTTPS}
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            initialDelaySeconds: 30
          volumeMounts:
            # It writes its own serving certificate here.
            - name: run
              mountPath: /var/run
      volumes:
        - name: run
          emptyDir: {}

---
# Source: catalog/templates/webhook-deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo-catalog-webhook
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: catalog
      app.kubernetes.io/instance: "demo"
      app.kubernetes.io/component: webhook
  template:
    metadata:
      labels:
        app.kubernetes.io/name: catalog
        app.kubernetes.io/instance: "demo"
        app.kubernetes.io/component: webhook
        app.kubernetes.io/version: "v0.3.1"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: catalog-1.0.0
    spec:
      serviceAccountName: demo-catalog-webhook
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: webhook
          image: "quay.io/kubernetes-service-catalog/service-catalog:v0.3.1"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            requests:
              cpu: 100m
              memory: 32Mi
          args:
            - webhook
            - --secure-port=8443
            - --healthz-server-bind-port=8081
            - -v=2
          ports:
            - {name: https, containerPort: 8443}
            - {name: health, containerPort: 8081}
          readinessProbe:
            httpGet: {path: /healthz/ready, port: health}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            initialDelaySeconds: 30
          volumeMounts:
            - name: certificate
              mountPath: /var/run/service-catalog-webhook
              readOnly: true
      volumes:
        - name: certificate
          secret:
            secretName: "demo-catalog-webhook"

---
# Source: catalog/templates/webhook-registration.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: apps-demo-catalog
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
webhooks:
  - name: mutating.clusterservicebrokers.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /mutating-clusterservicebrokers
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [clusterservicebrokers]
  - name: mutating.clusterserviceclasses.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /mutating-clusterserviceclasses
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [clusterserviceclasses]
  - name: mutating.clusterserviceplans.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /mutating-clusterserviceplans
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [clusterserviceplans]
  - name: mutating.servicebindings.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /mutating-servicebindings
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [servicebindings]
  - name: mutating.servicebrokers.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /mutating-servicebrokers
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [servicebrokers]
  - name: mutating.serviceclasses.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /mutating-serviceclasses
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [serviceclasses]
  - name: mutating.serviceinstances.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /mutating-serviceinstances
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [serviceinstances]
  - name: mutating.serviceplans.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /mutating-serviceplans
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [serviceplans]
---
# Source: catalog/templates/webhook-registration.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: apps-demo-catalog
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
webhooks:
  - name: validating.clusterservicebrokers.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /validating-clusterservicebrokers
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [clusterservicebrokers]
  - name: validating.clusterserviceclasses.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /validating-clusterserviceclasses
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [clusterserviceclasses]
  - name: validating.clusterserviceplans.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /validating-clusterserviceplans
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [clusterserviceplans]
  - name: validating.servicebindings.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /validating-servicebindings
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [servicebindings]
  - name: validating.servicebrokers.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /validating-servicebrokers
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [servicebrokers]
  - name: validating.serviceclasses.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /validating-serviceclasses
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [serviceclasses]
  - name: validating.serviceinstances.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /validating-serviceinstances
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [serviceinstances]
  - name: validating.serviceplans.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: Z2VuZXJhdGVk
      service:
        name: demo-catalog-webhook
        namespace: "apps"
        path: /validating-serviceplans
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [serviceplans]
---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: demo-catalog-migration
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
---
# Source: catalog/templates/migration-claim.yaml
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: demo-catalog-migration
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-20"
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: "200Mi"

---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: apps-demo-catalog-migration
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
rules:
  - apiGroups: [servicecatalog.k8s.io]
    resources: ["*"]
    verbs: [get, list, watch, create, update, patch, delete]
  # A restored binding takes over its Secret again.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, update]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list]
  # Writes to the catalog are blocked during the backup.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    verbs: [get, create, delete]
---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: apps-demo-catalog-migration
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: apps-demo-catalog-migration
subjects:
  - kind: ServiceAccount
    name: demo-catalog-migration
    namespace: "apps"
---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: demo-catalog-migration
  namespace: apps
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
rules:
  # The controller manager is stopped while its objects move.
  - apiGroups: [apps]
    resources: [deployments, deployments/scale]
    verbs: [get, list, update, patch]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, delete]
---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: demo-catalog-migration
  namespace: apps
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: demo-catalog-migration
subjects:
  - kind: ServiceAccount
    name: demo-catalog-migration
    namespace: "apps"

---
# Source: catalog/templates/migration-jobs.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: demo-catalog-backup
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 240
  template:
    metadata:
      labels:
        app.kubernetes.io/name: catalog
        app.kubernetes.io/instance: "demo"
        app.kubernetes.io/component: migration
        app.kubernetes.io/version: "v0.3.1"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: catalog-1.0.0
    spec:
      restartPolicy: Never
      serviceAccountName: demo-catalog-migration
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: backup
          image: "quay.io/kubernetes-service-catalog/service-catalog:v0.3.1"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
          args:
            - migration
            - --action=backup
            - --storage-path=/data
            - --service-catalog-namespace=apps
            - --controller-manager-deployment=demo-catalog-controller-manager
            - --apiserver-deployment=demo-catalog-apiserver
            - --webhook-service-name=demo-catalog-webhook
            - --webhook-service-port=443
            - --pvc-name=demo-catalog-migration
          volumeMounts:
            - name: backup
              mountPath: /data
      volumes:
        - name: backup
          persistentVolumeClaim:
            claimName: demo-catalog-migration
---
# Source: catalog/templates/migration-jobs.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: demo-catalog-restore
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: post-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 240
  template:
    metadata:
      labels:
        app.kubernetes.io/name: catalog
        app.kubernetes.io/instance: "demo"
        app.kubernetes.io/component: migration
        app.kubernetes.io/version: "v0.3.1"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: catalog-1.0.0
    spec:
      restartPolicy: Never
      serviceAccountName: demo-catalog-migration
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: restore
          image: "quay.io/kubernetes-service-catalog/service-catalog:v0.3.1"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
          args:
            - migration
            - --action=restore
            - --storage-path=/data
            - --service-catalog-namespace=apps
            - --controller-manager-deployment=demo-catalog-controller-manager
            - --apiserver-deployment=demo-catalog-apiserver
            - --webhook-service-name=demo-catalog-webhook
            - --webhook-service-port=443
            - --pvc-name=demo-catalog-migration
          volumeMounts:
            - name: backup
              mountPath: /data
      volumes:
        - name: backup
          persistentVolumeClaim:
            claimName: demo-catalog-migration

