// Package component turns a list of what a resource needs into a controller.
//
// An operator describes a kind in a [Definition]: how to observe a resource into one typed state, and a [Registry]
// of steps over that state. A step is a [Component], which renders child objects, or an [Action], which acts on the
// world. Each step ends in an outcome. The [Reconciler] runs the one loop:
//
//	watch -> observe -> the registry, in order -> prune -> one status write
//
// One run of that loop for one resource is called a pass. Observe reads through a [View], and an action writes
// through a [Pass]. Rendering is pure, so the same Definition also serves the render and plan commands.
//
// [Guarded] takes a step that could lose data, [Record] stores intent, and [Sample] reads an outside system.
//
// Start with definition.go and step.go; reconciler.go and run.go have the loop. The package talks to the Kubernetes
// API and to nothing else, and imports no operator.
package component
