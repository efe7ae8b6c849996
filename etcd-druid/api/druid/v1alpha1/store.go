package v1alpha1

import corev1 "k8s.io/api/core/v1"

// StoreSpec locates the snapshots of one cluster in an object store.
type StoreSpec struct {
	// The kind of store.
	// +optional
	Provider *StorageProvider `json:"provider,omitempty"`
	// The bucket.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule=`self.matches('^[a-zA-Z0-9][-a-zA-Z0-9._]+[a-zA-Z0-9]$')`,message="must be a bucket's name alone: 3 to 63 letters, digits, dots, hyphens or underscores; a folder belongs in prefix"
	Container *string `json:"container,omitempty"`
	// The folder within the bucket. No two clusters may share one.
	Prefix string `json:"prefix"`
	// URL of the store, if it is not the provider's public one.
	// +optional
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && !self.startsWith('/')`,message="must be a URL such as https://s3.example:9000"
	EndpointOverride *string `json:"endpointOverride,omitempty"`
	// Secret with the store's credentials. Without it, members use their pod's cloud identity.
	// +optional
	SecretRef *corev1.SecretReference `json:"secretRef,omitempty"`
}

// StorageProvider is a kind of object store, in upper or lower case: S3 (or aws, stackit), GCS (gcp),
// ABS (azure), Swift (openstack), OSS (alicloud), COS, ECS (dell), OCS (openshift) or Local.
//
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:XValidation:rule=`self.lowerAscii() in ["", 's3', 'aws', 'stackit', 'gcs', 'gcp', 'abs', 'azure', 'swift', 'openstack', 'oss', 'alicloud', 'cos', 'ecs', 'dell', 'ocs', 'openshift', 'local']`,message="must be S3 (or aws, stackit), GCS (gcp), ABS (azure), Swift (openstack), OSS (alicloud), COS, ECS (dell), OCS (openshift) or Local, in any case"
type StorageProvider string
