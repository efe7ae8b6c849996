package hosted

// keysDir is where a container finds its own Secret, and etcdDir where the API server finds etcd's.
const (
	keysDir = "/keys"
	etcdDir = "/etcd"
)

func (s State) apiServerArguments() []string {
	return []string{
		"--etcd-servers=https://etcd-client." + s.ownNamespace + ".svc:2379",
		"--etcd-cafile=" + etcdDir + "/ca.crt",
		"--etcd-certfile=" + etcdDir + "/tls.crt",
		"--etcd-keyfile=" + etcdDir + "/tls.key",

		"--client-ca-file=" + keysDir + "/ca.crt",
		"--tls-cert-file=" + keysDir + "/serving.crt",
		"--tls-private-key-file=" + keysDir + "/serving.key",

		"--service-account-issuer=https://kubernetes.default.svc.cluster.local",
		"--service-account-key-file=" + keysDir + "/tokens.key",
		"--service-account-signing-key-file=" + keysDir + "/tokens.key",

		serviceNetworkFlag + s.networks.Services.String(),
		"--advertise-address=$(POD_IP)",
		// Workers cannot reach that address, so the add-ons hold the endpoints of default/kubernetes.
		"--endpoint-reconciler-type=none",
		"--shutdown-delay-duration=5s",

		"--authorization-mode=Node,RBAC",
		"--enable-admission-plugins=NodeRestriction",
		"--enable-bootstrap-token-auth",
		"--allow-privileged",

		"--kubelet-client-certificate=" + keysDir + "/kubelet.crt",
		"--kubelet-client-key=" + keysDir + "/kubelet.key",
		// By default the API server would look a node's name up, which need not be in any DNS.
		"--kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname",
		"--egress-selector-config-file=" + keysDir + "/" + egressFile,

		"--proxy-client-cert-file=" + keysDir + "/proxy.crt",
		"--proxy-client-key-file=" + keysDir + "/proxy.key",
		"--requestheader-client-ca-file=" + keysDir + "/proxy-ca.crt",
		"--requestheader-allowed-names=front-proxy-client",
		"--requestheader-username-headers=X-Remote-User",
		"--requestheader-group-headers=X-Remote-Group",
		"--requestheader-extra-headers-prefix=X-Remote-Extra-",
	}
}

func (s State) controllerManagerArguments() []string {
	return append(clientArguments(),
		"--root-ca-file="+keysDir+"/ca.crt",
		"--service-account-private-key-file="+keysDir+"/tokens.key",
		"--use-service-account-credentials",
		"--cluster-signing-cert-file="+keysDir+"/signer.crt",
		"--cluster-signing-key-file="+keysDir+"/signer.key",
		"--controllers=*,bootstrapsigner,tokencleaner",
		"--allocate-node-cidrs",
		podNetworkFlag+s.networks.Pods.String(),
		serviceNetworkFlag+s.networks.Services.String(),
		// The controller manager would try to create its default directory, on a read-only file system.
		"--flex-volume-plugin-dir="+keysDir,
	)
}

// clientArguments are the arguments that the scheduler and the controller manager share.
func clientArguments() []string {
	return []string{
		"--kubeconfig=" + keysDir + "/kubeconfig",
		"--authentication-kubeconfig=" + keysDir + "/kubeconfig",
		"--authorization-kubeconfig=" + keysDir + "/kubeconfig",
		"--authentication-tolerate-lookup-failure",
		"--leader-elect",
	}
}
