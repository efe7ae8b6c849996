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

// connection says how a run reaches the etcd that it backs up.
type connection struct {
	endpoints string

	// caSecret and clientSecret are empty without TLS, or without a client certificate.
	caSecret     string
	caKey        string
	clientSecret string

	// secretsField is the field of the EtcdBackup that leads to those Secrets, for error messages.
	secretsField string
	// areSecretsIssued is true if the Etcd's controller creates the Secrets, so that missing ones will appear.
	areSecretsIssued bool
}

func (c connection) usesTLS() bool {
	return c.caSecret != ""
}

func (s State) connection() connection {
	found := s.connectionToCluster()

	if own := s.Backup.Spec.TLSSecretRef; own != nil {
		return connection{
			endpoints:    found.endpoints,
			caSecret:     own.Name,
			caKey:        source.CAKey,
			clientSecret: own.Name,
			secretsField: "spec.tlsSecretRef",
		}
	}

	found.secretsField = "spec.clusterName"

	return found
}

// connectionToCluster follows spec.endpoints or spec.clusterName.
func (s State) connectionToCluster() connection {
	switch {
	case s.Backup.Spec.ClusterName == "":
		return connection{endpoints: s.Backup.Spec.Endpoints}
	case s.Cluster != nil && s.Cluster.Spec.Template != nil:
		return connection{endpoints: etcdcluster.Endpoints(s.Cluster)}
	case s.Etcd != nil:
		return connectionToEtcd(s.Backup, s.Etcd.Spec)
	default:
		// The Etcd of a managed EtcdCluster may not exist yet. It will have issued certificates.
		managed := v1alpha1.EtcdSpec{Certificates: &v1alpha1.Certificates{Client: true}}

		return connectionToEtcd(s.Backup, managed)
	}
}

func connectionToEtcd(backup *v1beta1.EtcdBackup, spec v1alpha1.EtcdSpec) connection {
	etcdName := backup.Spec.ClusterName
	server := spec.WithDefaults().Etcd
	address := fmt.Sprintf("%s-client.%s.svc:%d", etcdName, backup.Namespace, *server.ClientPort)

	switch {
	case spec.Certificates != nil && spec.Certificates.Client:
		return connection{
			endpoints:        "https://" + address,
			caSecret:         v1alpha1.ClientSecretName(etcdName),
			caKey:            source.CAKey,
			clientSecret:     v1alpha1.ClientSecretName(etcdName),
			areSecretsIssued: true,
		}
	case server.ClientURLTLS != nil:
		return connection{
			endpoints:    "https://" + address,
			caSecret:     server.ClientURLTLS.TLSCASecretRef.Name,
			caKey:        *server.ClientURLTLS.TLSCASecretRef.DataKey,
			clientSecret: server.ClientURLTLS.ClientTLSSecretRef.Name,
		}
	default:
		return connection{endpoints: "http://" + address}
	}
}

func checkClusterName(state State) outcome.Outcome {
	name := state.Backup.Spec.ClusterName

	// The file given to the render command does not have to contain the cluster that it refers to.
	if name == "" || state.Mode == component.Rendering {
		return outcome.Done()
	}

	if state.Cluster == nil && state.Etcd == nil {
		return outcome.Blocked("ClusterNotFound",
			"spec.clusterName: there is no EtcdCluster or Etcd %q in %s; create it, or correct the name",
			name, state.Backup.Namespace)
	}

	if isClusterNameAmbiguous(state) {
		return invalidSpec("spec.clusterName: the EtcdCluster and the Etcd called %s are different clusters; "+
			"give spec.endpoints instead", name)
	}

	return outcome.Done()
}

func isClusterNameAmbiguous(state State) bool {
	if state.Cluster == nil || state.Etcd == nil {
		return false
	}

	// An EtcdCluster that comes from a file has no UID, so it cannot be compared with an owner.
	return state.Cluster.UID != "" && !metav1.IsControlledBy(state.Etcd, state.Cluster)
}

func checkConnection(state State) outcome.Outcome {
	spec := state.Backup.Spec
	conn := state.connection()

	if spec.TLSSecretRef != nil && spec.TLSSecretRef.Name == "" {
		return invalidSpec("spec.tlsSecretRef.name: is missing; name a Secret, or remove tlsSecretRef")
	}

	if _, err := source.ParseEndpoints(conn.endpoints, conn.usesTLS()); err != nil {
		if spec.ClusterName != "" {
			return invalidSpec("spec.clusterName: the cluster's endpoints %q cannot be used: %v", conn.endpoints, err)
		}

		return invalidSpec("spec.endpoints: %v", err)
	}

	checkCA := func(data map[string][]byte) *source.Problem {
		_, problem := source.ParseCAs(data, conn.caKey)

		return problem
	}

	checkClientCertificate := func(data map[string][]byte) *source.Problem {
		_, problem := source.ParseClientCertificate(data, state.Now)

		return problem
	}

	return outcome.Worst(
		checkTLSSecret(state, conn, conn.caSecret, checkCA),
		checkTLSSecret(state, conn, conn.clientSecret, checkClientCertificate),
	)
}

func checkTLSSecret(
	state State, conn connection, name string, checkData func(map[string][]byte) *source.Problem,
) outcome.Outcome {
	if name == "" {
		return outcome.Done()
	}

	secret := state.Secrets[name]
	if secret == nil {
		return missingTLSSecret(state, conn, name)
	}

	if problem := checkData(secret.Data); problem != nil {
		return outcome.Blocked(problem.Reason, "%s: in Secret %s, %s", conn.secretsField, name, problem.Message)
	}

	return outcome.Done()
}

func missingTLSSecret(state State, conn connection, name string) outcome.Outcome {
	switch {
	case !conn.areSecretsIssued:
		return missingSecret(state, conn.secretsField, name)
	case state.Mode == component.Reconciling:
		return outcome.Waiting(reasonSecretNotFound,
			"waiting for Etcd %s to issue Secret %s", state.Backup.Spec.ClusterName, name)
	default:
		// The render and plan commands show what happens once the Secret is there.
		return outcome.Done()
	}
}
