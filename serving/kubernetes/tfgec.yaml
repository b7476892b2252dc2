# tfgec, which takes text and calls the networks.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tfgec
spec:
  selector:
    matchLabels: {app: tfgec}
  template:
    metadata:
      labels: {app: tfgec}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001}
      terminationGracePeriodSeconds: 135
      containers:
        - name: tfgec
          image: tfgec:0.2.0
          args:
            - --models=/models
            - --server=tfgec-networks:8500
            # They mostly wait for the networks, so there are more threads than cores.
            - --threads=16
            # Add every other name that HTTP clients use, such as that of an ingress.
            - --allow-host=tfgec
          env:
            - name: TFGEC_API_KEY
              valueFrom:
                secretKeyRef: {name: tfgec, key: api-key}
          ports:
            - {name: grpc, containerPort: 8500}
            - {name: http, containerPort: 8501}
          startupProbe: {grpc: {port: 8500}, periodSeconds: 5, failureThreshold: 60}
          readinessProbe: {grpc: {port: 8500}, periodSeconds: 5, timeoutSeconds: 3}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 20, timeoutSeconds: 10}
          lifecycle:
            # Keep answering until the service has stopped sending requests here.
            preStop: {exec: {command: [sleep, "5"]}}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
          securityContext: {allowPrivilegeEscalation: false}
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: tfgec-models, readOnly: true}
---
apiVersion: v1
kind: Service
metadata:
  name: tfgec
spec:
  selector: {app: tfgec}
  ports:
    - {name: grpc, port: 8500}
    - {name: http, port: 8501}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tfgec
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: tfgec}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
