# The stock server, which runs the networks.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tfgec-networks
spec:
  selector:
    matchLabels: {app: tfgec-networks}
  template:
    metadata:
      labels: {app: tfgec-networks}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8501"
        prometheus.io/path: /monitoring/prometheus/metrics
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001}
      containers:
        - name: networks
          image: tensorflow/serving:2.20.0
          args:
            - --model_config_file=/models/models.config
            - --model_config_file_poll_wait_seconds=10
            - --monitoring_config_file=/config/monitoring.config
            - --enable_grpc_healthcheck_service=true
            # Clients look for new replicas only when a connection ends.
            - --grpc_channel_arguments=grpc.max_connection_age_ms=60000
          ports:
            - {name: grpc, containerPort: 8500}
            - {name: http, containerPort: 8501}
          startupProbe: {grpc: {port: 8500}, periodSeconds: 5, failureThreshold: 60}
          readinessProbe: {grpc: {port: 8500}, periodSeconds: 5, timeoutSeconds: 3}
          livenessProbe: {grpc: {port: 8500}, periodSeconds: 20, timeoutSeconds: 10}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 6Gi}
          securityContext: {allowPrivilegeEscalation: false}
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
            - {name: config, mountPath: /config, readOnly: true}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: tfgec-models, readOnly: true}
        - name: config
          configMap: {name: tfgec-networks}
---
# Headless, so that the name gives every replica's address and clients go round them.
apiVersion: v1
kind: Service
metadata:
  name: tfgec-networks
spec:
  clusterIP: None
  selector: {app: tfgec-networks}
  ports:
    - {name: grpc, port: 8500}
---
# The stock server has no authentication, so only tfgec and the monitoring namespace may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tfgec-networks
spec:
  podSelector:
    matchLabels: {app: tfgec-networks}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: tfgec}
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports:
        - port: 8501
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tfgec-networks
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: tfgec-networks}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
