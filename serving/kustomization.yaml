# Needs the volume claim `tfgec-models`, holding what `tfgec export` writes, and a key:
#
#   kubectl create secret generic tfgec --from-literal=api-key=choose-a-key
#   kubectl apply -k serving
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubernetes/networks.yaml
  - kubernetes/tfgec.yaml
configMapGenerator:
  - name: tfgec-networks
    files: [monitoring.config, batching.config]
images:
  # Set newName to where you pushed the image.
  - name: tfgec
    newTag: 0.2.0
