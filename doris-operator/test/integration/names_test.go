package integration_test

// The annotations that users set, or that the operator stores.
const (
	suspendAnnotation           = "doris.quartet.dev/suspend"
	intentAnnotation            = "doris.quartet.dev/cluster"
	imageAnnotation             = "doris.quartet.dev/image"
	acceptMoveAnnotation        = "doris.quartet.dev/accept-data-move"
	allowedNamespacesAnnotation = "doris.quartet.dev/allowed-namespaces"
	restartConsentAnnotation    = "doris.quartet.dev/accept-data-loss"
	brokenTabletsAnnotation     = "doris.quartet.dev/broken-tablets"
	recoveryAnnotation          = "selectdb.com.doris/recovery"
)

// The types of conditions.
const (
	conditionReady           = "Ready"
	conditionReconciling     = "Reconciling"
	conditionStalled         = "Stalled"
	conditionClosed          = "Closed"
	conditionDataOnVolumes   = "DataOnVolumes"
	conditionFieldsSupported = "FieldsSupported"
	conditionFullyManaged    = "FullyManaged"
)

// defaultToken is the meta service's token according to Doris's documentation.
const defaultToken = "greedisgood9999"
