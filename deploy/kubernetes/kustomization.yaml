# A Lazzi cluster. docs/deployment.md says how to give it keys, run it and scale it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - stage.yaml
  - workers.yaml
configMapGenerator:
  - name: lazzi
    files: [cluster.yaml]
images:
  - name: lazzi
    newName: lazzi # Put your registry before it.
    newTag: 0.1.0
