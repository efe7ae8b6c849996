package etcd

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// renderConfigMap holds the settings for pods that start from now on. A pod copies them once, so a change reaches
// running members only through a rollout.
func renderConfigMap(state State) ([]runtime.ApplyConfiguration, error) {
	desired := state.Desired
	name := desired.configMapName()
	etcdFile, agentFile := desired.configFiles()

	configMap := corev1ac.ConfigMap(name, desired.Namespace).
		WithLabels(desired.childLabels(name, "etcd-configmap")).
		WithData(map[string]string{
			member.EtcdConfigFile:  string(etcdFile),
			member.AgentConfigFile: string(agentFile),
		})

	return []runtime.ApplyConfiguration{configMap}, nil
}

func (d desiredCluster) configFiles() (etcdFile, agentFile []byte) {
	return mustYAML(d.etcdConfig()), mustYAML(d.agentConfig())
}

// etcdConfig returns the settings of etcd that all members share. The agent adds each member's name and addresses.
func (d desiredCluster) etcdConfig() map[string]any {
	server := d.Spec.Etcd

	settings := map[string]any{
		"quota-backend-bytes":         server.Quota.Value(),
		"snapshot-count":              server.SnapshotCount,
		"metrics":                     server.Metrics,
		"enable-grpc-gateway":         server.EnableGRPCGateway,
		"backend-bbolt-freelist-type": server.BackendBboltFreelistType,
		"auto-compaction-mode":        d.Spec.Common.AutoCompactionMode,
		"auto-compaction-retention":   d.Spec.Common.AutoCompactionRetention,
	}

	if d.clientTLS() != nil {
		settings["client-transport-security"] = transportSecurity(clientCAVolume, serverCertVolume)
	}

	if peerTLS := d.peerTLS(); peerTLS != nil {
		security := transportSecurity(peerCAVolume, peerCertVolume)
		if *peerTLS.SkipClientSANVerification {
			security["skip-client-san-verification"] = true
		}

		settings["peer-transport-security"] = security
	}

	return settings
}

func transportSecurity(caVolume, certVolume string) map[string]any {
	return map[string]any{
		"cert-file":        tlsFile(certVolume, corev1.TLSCertKey),
		"key-file":         tlsFile(certVolume, corev1.TLSPrivateKeyKey),
		"trusted-ca-file":  tlsFile(caVolume, caFile),
		"client-cert-auth": true,
	}
}

func (d desiredCluster) agentConfig() member.Config {
	server := d.Spec.Etcd

	agent := member.Config{
		NamePrefix:  ptr.Deref(d.Spec.MemberNamePrefix, ""),
		Domain:      d.peerServiceName() + "." + d.Namespace + ".svc",
		Client:      member.Listener{Port: *server.ClientPort, TLS: d.clientTLS() != nil},
		Peer:        member.Listener{Port: *server.ServerPort, TLS: d.peerTLS() != nil},
		ReportPort:  *server.WrapperPort,
		Credentials: d.agentCredentials(),
		Backup:      d.backupConfig(),
		KeepVersion: d.Defaults.KeepVersion,
		ProvePeers:  d.Defaults.PeerMigration != notMigrating,
	}

	if extra := server.AdditionalAdvertisedURLs; extra != nil {
		addAdvertisedURLs(&agent.Client, extra.ClientURLs)
		addAdvertisedURLs(&agent.Peer, extra.PeerURLs)
	}

	for _, extra := range server.AdditionalAdvertisePeerURLs {
		addMemberURLs(&agent.Peer, extra.MemberName, extra.URLs)
	}

	return agent
}

// agentCredentials names the files with which the agent calls its own etcd. It is nil without client TLS.
func (d desiredCluster) agentCredentials() *member.CredentialFiles {
	clientTLS := d.clientTLS()
	if clientTLS == nil {
		return nil
	}

	certVolume := serverCertVolume
	if clientTLS.ClientTLSSecretRef.Name != "" {
		certVolume = clientCertVolume
	}

	return &member.CredentialFiles{
		CA:         tlsFile(clientCAVolume, caFile),
		ServerCert: tlsFile(serverCertVolume, corev1.TLSCertKey),
		Cert:       tlsFile(certVolume, corev1.TLSCertKey),
		Key:        tlsFile(certVolume, corev1.TLSPrivateKeyKey),
	}
}

func addAdvertisedURLs(listener *member.Listener, extra *v1alpha1.AdvertisedURLs) {
	if extra == nil {
		return
	}

	listener.OnlyExtra = ptr.Deref(extra.OverrideDefaultURL, false)

	for _, entry := range extra.Members {
		addMemberURLs(listener, entry.Name, entry.URLs)
	}
}

func addMemberURLs(listener *member.Listener, memberName string, urls []string) {
	if listener.ExtraURLs == nil {
		listener.ExtraURLs = map[string][]string{}
	}

	listener.ExtraURLs[memberName] = slices.Concat(listener.ExtraURLs[memberName], urls)
}

func mustYAML(value any) []byte {
	text, err := yaml.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("a configuration holds only plain data: %v", err))
	}

	return text
}
