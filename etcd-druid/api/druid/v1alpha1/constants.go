package v1alpha1

// Finalizer keeps an Etcd until its children are deleted, and a Secret while an Etcd refers to it.
const Finalizer = "druid.gardener.cloud/etcd-druid"

// Annotations that users put on an Etcd.
const (
	// OperationAnnotation, set to OperationReconcile, asks for the current spec to be applied. The
	// operator removes it once that has succeeded.
	OperationAnnotation = "druid.gardener.cloud/operation"
	// GardenerOperationAnnotation is a second spelling of OperationAnnotation.
	GardenerOperationAnnotation = "gardener.cloud/operation"
	// OperationReconcile is the value of either operation annotation.
	OperationReconcile = "reconcile"

	// SuspendAnnotation, with any value, stops all changes to the cluster. Its status is still
	// reported, and it can still be deleted.
	SuspendAnnotation = "druid.gardener.cloud/suspend-etcd-spec-reconcile"
	// DisableProtectionAnnotation, with any value, makes the webhook admit anybody's changes to the Etcd's children.
	DisableProtectionAnnotation = "druid.gardener.cloud/disable-etcd-component-protection"
	// AllowUnhealthyPodEvictionAnnotation lets a node drain evict members that are not ready, even when the
	// PodDisruptionBudget allows no disruption.
	AllowUnhealthyPodEvictionAnnotation = "resources.druid.gardener.cloud/allow-unhealthy-pod-eviction"
	// UpdateImagesAnnotation, with any value, rolls out the operator's current default images and other defaults. The
	// operator removes the annotation once the Etcd's children use them.
	UpdateImagesAnnotation = "etcd.quartet.dev/update-images"
	// RotateCAAnnotation rotates the CAs of spec.certificates, once for each new value, such as a date.
	RotateCAAnnotation = "etcd.quartet.dev/rotate-ca"
	// SkipSnapshotAnnotation, with any value, lets an upgrade of etcd begin without a snapshot.
	SkipSnapshotAnnotation = "druid.gardener.cloud/skip-spec-update-snapshot"
)

// Condition types of an Etcd.
const (
	// ConditionReady is true while a quorum of members serves requests.
	ConditionReady = "Ready"
	// ConditionReconciling is true while the operator works towards the spec.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is true when nothing more can happen until a person acts.
	ConditionStalled = "Stalled"
	// ConditionSpecAccepted is true while the operator applies the current spec, and not an earlier one.
	ConditionSpecAccepted = "SpecAccepted"
	// ConditionFieldsSupported is true while every field that is set takes effect.
	ConditionFieldsSupported = "FieldsSupported"
	// ConditionImagesCurrent is false while a newer default image has not been rolled out.
	ConditionImagesCurrent = "ImagesCurrent"
	// ConditionDefaultsCurrent is false while safer defaults for the pods have not been rolled out.
	ConditionDefaultsCurrent = "DefaultsCurrent"
	// ConditionAllMembersReady is true while every member serves requests.
	ConditionAllMembersReady = "AllMembersReady"
	// ConditionAllMembersUpdated is true once every member runs the accepted spec.
	ConditionAllMembersUpdated = "AllMembersUpdated"
	// ConditionDataVolumesReady is true while every member's volume is usable.
	ConditionDataVolumesReady = "DataVolumesReady"
	// ConditionClusterIDMismatch is true if the members hold data of different clusters.
	ConditionClusterIDMismatch = "ClusterIDMismatch"
	// ConditionScaleOperationComplete is false while members are being added or removed.
	ConditionScaleOperationComplete = "ScaleOperationComplete"
	// ConditionBackupReady is true while snapshots reach the store on time.
	ConditionBackupReady = "BackupReady"
	// ConditionRecovered appears with the first recovery, and says what the last one has kept.
	ConditionRecovered = "Recovered"
	// ConditionCertificatesValid is true while the certificates in use are valid, and match each other.
	ConditionCertificatesValid = "CertificatesValid"
	// ConditionDatabaseHealthy is false while etcd has raised an alarm, or a defragmentation has failed.
	ConditionDatabaseHealthy = "DatabaseHealthy"
	// ConditionBootstrappedWithExistingCluster is true once all members have joined the other cluster.
	ConditionBootstrappedWithExistingCluster = "BootstrappedWithExistingCluster"
)

// Reasons of ConditionReady.
const (
	ReasonQuorate           = "Quorate"
	ReasonQuorumLost        = "QuorumLost"
	ReasonNoMembersInStatus = "NoMembersInStatus"
)

// Reasons of ConditionScaleOperationComplete.
const (
	ReasonScalingIn        = "ScalingIn"
	ReasonScalingOut       = "ScalingOut"
	ReasonNoScaleOperation = "NoScaleOperation"
	// ReasonBootstrapMembersRemoval means that the members of a joined cluster are being removed.
	ReasonBootstrapMembersRemoval = "BootstrapMembersRemoval"
)
