// Package api holds the example's one kind.
//
// +kubebuilder:object:generate=true
// +groupName=example.quartet.dev
// +versionName=v1alpha1
package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quartet-operators/quartet/shared/progress"
)

// Website serves one page.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=site
type Website struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec WebsiteSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={}
	Status progress.Progress `json:"status,omitzero"`
}

// WebsiteSpec says what to serve, and how.
//
// +kubebuilder:validation:XValidation:rule="has(self.page) != has(self.pageFrom)",message="set either page or pageFrom"
type WebsiteSpec struct {
	// The page's HTML.
	// +optional
	Page string `json:"page,omitempty"`
	// A ConfigMap whose key index.html is the page.
	// +optional
	PageFrom string `json:"pageFrom,omitempty"`
	// Number of servers.
	// +optional
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	Replicas int32 `json:"replicas,omitempty"`
	// Gives the servers a Service.
	// +optional
	Expose bool `json:"expose,omitempty"`
}

// WebsiteList is a page of Websites.
//
// +kubebuilder:object:root=true
type WebsiteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Website `json:"items"`
}

// AddToScheme registers the kind.
func AddToScheme(scheme *runtime.Scheme) error {
	version := schema.GroupVersion{Group: "example.quartet.dev", Version: "v1alpha1"}
	scheme.AddKnownTypes(version, &Website{}, &WebsiteList{})
	metav1.AddToGroupVersion(scheme, version)

	return nil
}
