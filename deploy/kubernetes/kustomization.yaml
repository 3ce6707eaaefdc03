# API nodes and workers on an existing NATS cluster, for Kubernetes 1.30 or later.
# docs/operations.md has the two secrets that they need.
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [api.yaml, worker.yaml]
images:
  # Build the Dockerfile, push it to your registry and name it here.
  - {name: eigencut, newName: registry.example.com/eigencut, newTag: v0.1.0}
configMapGenerator:
  - name: eigencut
    literals:
      - EIGENCUT_METRICS_LISTEN=0.0.0.0:9100
      # Half of NATS's max_file_store, which its Helm chart sets to 10Gi by default. Raise the two together.
      - EIGENCUT_STORE_LIMIT=5GiB
