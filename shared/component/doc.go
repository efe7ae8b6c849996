// Package component turns a list of what a resource needs into a controller.
//
// An operator describes a kind in a [Definition]: how to observe a resource into one typed state, and
// a [Registry] of steps over that state. A step is a [Component], which renders children, or an
// [Action], which acts on the world; each ends in an outcome. The [Reconciler] runs the one loop:
//
//	watch -> observe -> the registry, in order -> prune -> one status write
//
// Rendering is pure, which is what lets the same Definition serve the render and plan commands.
package component
