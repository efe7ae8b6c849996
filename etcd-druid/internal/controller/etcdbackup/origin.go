package etcdbackup

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcdcluster"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// origin is the cluster that is backed up, and the Secrets that open it. Either name may be empty.
type origin struct {
	endpoints       string
	caSecret, caKey string
	clientSecret    string
	// field is where the user has led to the Secrets.
	field string
	// issued is true of Secrets that the operator has yet to write, if they are missing.
	issued bool
}

func originOf(s State) origin {
	spec := s.Backup.Spec
	o := origin{endpoints: spec.Endpoints, caKey: source.CAKey, field: "spec.clusterName"}
	switch {
	case spec.ClusterName == "":
	case s.Cluster != nil && s.Cluster.Spec.Template != nil:
		o.endpoints = etcdcluster.Endpoints(s.Cluster)
	case s.Etcd != nil && (s.Etcd.Spec.Certificates == nil || !s.Etcd.Spec.Certificates.Client):
		etcd := s.Etcd.Spec.WithDefaults().Etcd
		scheme := "http"
		if tls := etcd.ClientURLTLS; tls != nil {
			scheme = "https"
			o.caSecret = tls.TLSCASecretRef.Name
			o.caKey = *tls.TLSCASecretRef.DataKey
			o.clientSecret = tls.ClientTLSSecretRef.Name
		}

		o.endpoints = serviceURL(scheme, s.Backup, *etcd.ClientPort)
	default:
		var etcd v1alpha1.EtcdSpec
		if s.Etcd != nil {
			etcd = s.Etcd.Spec
		}

		o.endpoints = serviceURL("https", s.Backup, *etcd.WithDefaults().Etcd.ClientPort)
		o.issued = true
		o.caSecret = v1alpha1.ClientSecretName(spec.ClusterName)
		o.clientSecret = v1alpha1.ClientSecretName(spec.ClusterName)
	}

	if own := spec.TLSSecretRef; own != nil {
		return origin{
			endpoints:    o.endpoints,
			caSecret:     own.Name,
			caKey:        source.CAKey,
			clientSecret: own.Name,
			field:        "spec.tlsSecretRef",
		}
	}

	return o
}

func serviceURL(scheme string, backup *v1beta1.EtcdBackup, port int32) string {
	return fmt.Sprintf("%s://%s-client.%s.svc:%d", scheme, backup.Spec.ClusterName, backup.Namespace, port)
}

func checkCluster(s State) outcome.Outcome {
	name := s.Backup.Spec.ClusterName
	switch {
	case name == "" || s.Mode == component.Rendering:
	case s.Cluster == nil && s.Etcd == nil:
		return outcome.Blocked("ClusterNotFound",
			"spec.clusterName: there is no EtcdCluster or Etcd %q in %s; create it, or correct the name",
			name, s.Backup.Namespace)
	case s.Cluster != nil && s.Etcd != nil && s.Cluster.UID != "" && !metav1.IsControlledBy(s.Etcd, s.Cluster):
		return invalid(
			"spec.clusterName: the EtcdCluster and the Etcd called %s are different clusters; "+
				"give spec.endpoints instead", name)
	}

	return outcome.Done()
}

func checkOrigin(s State) outcome.Outcome {
	o := originOf(s)
	if s.Backup.Spec.TLSSecretRef != nil && o.caSecret == "" {
		return invalid("spec.tlsSecretRef.name: is missing; name a Secret, or remove tlsSecretRef")
	}

	_, err := source.ParseEndpoints(o.endpoints, o.caSecret != "")
	if err != nil && s.Backup.Spec.ClusterName != "" {
		return invalid("spec.clusterName: gives %q, where %v", o.endpoints, err)
	}
	if err != nil {
		return invalid("spec.endpoints: %v", err)
	}

	return outcome.Worst(
		checkSecret(s, o, o.caSecret, func(data map[string][]byte) *source.Problem {
			_, problem := source.Authorities(data, o.caKey)
			return problem
		}),
		checkSecret(s, o, o.clientSecret, func(data map[string][]byte) *source.Problem {
			_, problem := source.Identity(data, s.Now)
			return problem
		}))
}

func checkSecret(s State, o origin, name string, check func(map[string][]byte) *source.Problem) outcome.Outcome {
	secret := s.Secrets[name]
	switch {
	case name == "" || secret == nil && o.issued && s.Mode != component.Reconciling:
	case secret == nil && o.issued:
		return outcome.Waiting(reasonSecretNotFound, "waiting for Etcd %s to issue Secret %s", s.Backup.Spec.ClusterName, name)
	case secret == nil:
		return missingSecret(s, o.field, name)
	default:
		if problem := check(secret.Data); problem != nil {
			return outcome.Blocked(problem.Reason, "%s: in Secret %s, %s", o.field, name, problem.Message)
		}
	}

	return outcome.Done()
}
