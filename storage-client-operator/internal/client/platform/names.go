package platform

// Operator is the client operator's name. It is the field manager, and the managed-by label of its objects.
const Operator = "storage-client-operator"

// QuotaExemptLabel, on a namespace, exempts its volumes from every quota. Both the quota webhook and OpenShift's
// ClusterResourceQuota honour it.
const QuotaExemptLabel = "storage.quartet.dev/no-quota"
