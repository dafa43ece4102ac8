---
# Source: catalog/templates/controller-manager-rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: services-controller-manager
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
  name: services-webhook
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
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
  name: apps-services-controller-manager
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
  name: apps-services-webhook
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
  name: apps-services-controller-manager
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
  name: apps-services-controller-manager
subjects:
  - kind: ServiceAccount
    name: services-controller-manager
    namespace: "apps"
---
# Source: catalog/templates/webhook-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: apps-services-webhook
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
  name: apps-services-webhook
subjects:
  - kind: ServiceAccount
    name: services-webhook
    namespace: "apps"

---
# Source: catalog/templates/controller-manager-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: services-controller-manager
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
  name: services-controller-manager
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
  name: services-controller-manager
subjects:
  - kind: ServiceAccount
    name: services-controller-manager
    namespace: "apps"

---
# Source: catalog/templates/webhook-service.yaml
apiVersion: v1
kind: Service
metadata:
  name: services-webhook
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
  name: services-controller-manager
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: controller-manager
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
spec:
  replicas: 2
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
      annotations:
        example.com/owner: platform
        prometheus.io/port: "8444"
        prometheus.io/scheme: https
        prometheus.io/scrape: "true"
    spec:
      serviceAccountName: services-controller-manager
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      imagePullSecrets:
        - name: "registry"
      priorityClassName: "system-cluster-critical"
      nodeSelector:
        example.com/pool: "1"
      tolerations:
        - effect: NoSchedule
          key: dedicated
          value: infra
      containers:
        - name: controller-manager
          image: "registry.example.com/catalog:0.3"
          imagePullPolicy: Always
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 250m
              memory: 64Mi
          args:
            - controller-manager
            - --secure-port=8444
            - --cluster-id-configmap-namespace=apps
            - --resync-interval=5m
            - --broker-relist-interval=24h
            - --leader-elect=true
            - --leader-election-namespace=apps
            - --leader-elect-resource-lock=configmaps
            - -v=2
            - --feature-gates=CascadingDeletion=false
            - --feature-gates=OriginatingIdentity=true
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
  name: services-webhook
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
      annotations:
        example.com/owner: platform
    spec:
      serviceAccountName: services-webhook
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      imagePullSecrets:
        - name: "registry"
      nodeSelector:
        example.com/pool: "1"
      tolerations:
        - effect: NoSchedule
          key: dedicated
          value: infra
      containers:
        - name: webhook
          image: "registry.example.com/catalog:0.3"
          imagePullPolicy: Always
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
            - --feature-gates=CascadingDeletion=false
            - --feature-gates=OriginatingIdentity=true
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
            secretName: "webhook-tls"

---
# Source: catalog/templates/webhook-registration.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: apps-services
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    example.com/owner: platform
webhooks:
  - name: mutating.clusterservicebrokers.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
  name: apps-services
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: webhook
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    example.com/owner: platform
webhooks:
  - name: validating.clusterservicebrokers.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
    failurePolicy: Ignore
    clientConfig:
      caBundle: "YW4gYXV0aG9yaXR5"
      service:
        name: services-webhook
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
  name: services-migration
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
  name: services-migration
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
  name: apps-services-migration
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
  name: apps-services-migration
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
  name: apps-services-migration
subjects:
  - kind: ServiceAccount
    name: services-migration
    namespace: "apps"
---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: services-migration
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
  name: services-migration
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
  name: services-migration
subjects:
  - kind: ServiceAccount
    name: services-migration
    namespace: "apps"

---
# Source: catalog/templates/migration-jobs.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: services-backup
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
      annotations:
        example.com/owner: platform
    spec:
      restartPolicy: Never
      serviceAccountName: services-migration
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      imagePullSecrets:
        - name: "registry"
      nodeSelector:
        example.com/pool: "1"
      tolerations:
        - effect: NoSchedule
          key: dedicated
          value: infra
      containers:
        - name: backup
          image: "registry.example.com/catalog:0.3"
          imagePullPolicy: Always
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
            - --controller-manager-deployment=services-controller-manager
            - --apiserver-deployment=services-apiserver
            - --webhook-service-name=services-webhook
            - --webhook-service-port=443
            - --pvc-name=services-migration
          volumeMounts:
            - name: backup
              mountPath: /data
      volumes:
        - name: backup
          persistentVolumeClaim:
            claimName: services-migration
---
# Source: catalog/templates/migration-jobs.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: services-restore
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
      annotations:
        example.com/owner: platform
    spec:
      restartPolicy: Never
      serviceAccountName: services-migration
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      imagePullSecrets:
        - name: "registry"
      nodeSelector:
        example.com/pool: "1"
      tolerations:
        - effect: NoSchedule
          key: dedicated
          value: infra
      containers:
        - name: restore
          image: "registry.example.com/catalog:0.3"
          imagePullPolicy: Always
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
            - --controller-manager-deployment=services-controller-manager
            - --apiserver-deployment=services-apiserver
            - --webhook-service-name=services-webhook
            - --webhook-service-port=443
            - --pvc-name=services-migration
          volumeMounts:
            - name: backup
              mountPath: /data
      volumes:
        - name: backup
          persistentVolumeClaim:
            claimName: services-migration

