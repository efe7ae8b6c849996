# A control plane of your own, as pods. Once it is approved, `cluster-claim-operator join-command sandbox`
# prints the command that makes one of your machines its worker.
apiVersion: claim.tmax.io/v1alpha1
kind: ClusterClaim
metadata:
  name: sandbox
spec:
  clusterName: sandbox
  provider: Hosted
  version: v1.34.3
  masterNum: 1
