package remote_test

import (
	"context"
	"encoding/hex"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

var (
	done  = Equal(outcome.Done())
	valid = odfprovider.Ticket(ticket.Ticket{ID: "one"})
)

func says(reason, text string) OmegaMatcher {
	return And(HaveField("Reason", reason), HaveField("Message", ContainSubstring(text)))
}

func onboarded(t *testing.T, minor int) (*WithT, *odfprovider.Provider, remote.Client, remote.Session) {
	g := NewWithT(t)
	p := odfprovider.New(1, minor)
	network := odfprovider.Client(nil, p)
	session := remote.Session{Provider: remote.Provider{Endpoint: p.Endpoint, Pin: p.Pin()}}
	id, version, result := network.Onboard(t.Context(), session.Provider, valid, "cluster")
	g.Expect(result).To(done)
	g.Expect(version).To(Equal(pb.Versions[18-minor]))
	session.ConsumerID = id
	g.Expect(network.Acknowledge(t.Context(), session)).To(done)

	return g, p, network, session
}

// The bytes are worked out from the field numbers of Red Hat's protocol, not from our own .proto.
func TestWireBytes(t *testing.T) {
	for golden, message := range map[string]proto.Message{
		"0a0174 12016e 1a0176": &pb.Application{Ticket: "t", Name: "n", Version: "v"},
		"0a0169":               &pb.Consumer{Id: "i"},
		"0a0169 120170 1a0176 220163 2a016e 32016c": &pb.Heartbeat{
			ConsumerId:      "i",
			PlatformVersion: "p",
			Version:         "v",
			ClusterId:       "c",
			ClusterName:     "n",
			ClientName:      "l",
		},
		"0a0163": &pb.HeartbeatReply{Channel: "c"},
		"0a016e 120169 1a0165 2001 2a0170": &pb.Claim{
			Name:             "n",
			ConsumerId:       "i",
			EncryptionMethod: "e",
			Type:             pb.Claim_TYPE_BLOCK,
			Profile:          "p",
		},
		"0a016e":        &pb.Claim{Name: "n", Type: pb.Claim_TYPE_SHARED_FILE},
		"0a016e 120169": &pb.ClaimName{Name: "n", ConsumerId: "i"},
		"0a1a 0a016e 12016b 1a027b7d 22060a0161120162 2a060a0163120164": &pb.Config{Resources: []*pb.Resource{
			{
				Name:        "n",
				Kind:        "k",
				Data:        []byte("{}"),
				Labels:      map[string]string{"a": "b"},
				Annotations: map[string]string{"c": "d"},
			},
		}},
	} {
		encoded, err := proto.Marshal(message)
		NewWithT(t).Expect(hex.EncodeToString(encoded), err).To(Equal(strings.ReplaceAll(golden, " ", "")))
	}

	var methods []string
	for _, method := range pb.OCSProvider_ServiceDesc.Methods {
		methods = append(methods, method.MethodName)
	}

	NewWithT(t).Expect(pb.OCSProvider_ServiceDesc.ServiceName + "/" + strings.Join(methods, " ")).To(Equal("provider.OCSProvider/OnboardConsumer AcknowledgeOnboarding " +
		"GetStorageConfig ReportStatus OffboardConsumer FulfillStorageClaim GetStorageClaimConfig RevokeStorageClaim GetDesiredClientState"))
}

func TestAPoolSharesAConnectionBrieflyAndOnlyUnderOnePin(t *testing.T) {
	g, p, network, session := onboarded(t, 18)
	var dialled atomic.Int32
	dial := network.Dial
	claim := remote.Claim{Session: session, Name: "b", Block: true}

	network.Pool, network.Dial = &remote.Pool{}, func(ctx context.Context, address string) (net.Conn, error) {
		dialled.Add(1)
		return dial(ctx, address)
	}

	began := time.Now()

	for range 50 {
		g.Expect(network.Fulfill(t.Context(), claim)).To(done)
	}

	g.Expect(dialled.Load()).To(BeNumerically("<=", 1+time.Since(began)/time.Second))

	misled := claim
	misled.Pin = odfprovider.New(2, 18).Pin()
	g.Expect(network.Fulfill(t.Context(), misled).Reason).To(Equal(remote.ReasonUntrusted))

	p.Change(func(p *odfprovider.Provider) { p.Down = true })
	g.Eventually(func() string { return network.Fulfill(t.Context(), claim).Reason }, time.Minute).Should(Equal(remote.ReasonUnreachable))
}

func TestEachSupportedReleaseServesBothTypes(t *testing.T) {
	for minor := 16; minor <= 18; minor++ {
		g, p, network, session := onboarded(t, minor)
		p.Quota = "5Gi"
		standing := network.SendHeartbeat(t.Context(), remote.Heartbeat{Session: session, Version: "4.16.0"})
		g.Expect(standing).To(And(HaveField("Outcome", done), HaveField("Monitors", p.Monitors), HaveField("Silent", BeEmpty())))
		g.Expect(remote.VersionFor(standing.Channel, "")).To(Equal(pb.Versions[18-minor]))
		g.Expect(standing.Quota != nil).To(Equal(minor > 16))

		block := remote.Claim{Session: session, Name: "b", Block: true, EncryptionMethod: "vault"}
		file := remote.Claim{Session: session, Name: "f"}
		g.Expect(network.Fetch(t.Context(), block).Reason).To(Equal(remote.ReasonClaimUnknown))
		g.Expect([]outcome.Outcome{network.Fulfill(t.Context(), block), network.Fulfill(t.Context(), file)}).To(HaveEach(done))
		g.Expect(network.Fetch(t.Context(), block)).To(And(HaveField("RadosNamespace", HavePrefix("place-")), HaveField("Secrets", HaveLen(2))))
		grant := network.Fetch(t.Context(), file)
		g.Expect(grant.SubvolumeGroup).To(HavePrefix("place-"))
		g.Expect(grant.KernelMountOptions).To(Equal(map[bool]string{true: "ms_mode=prefer-crc"}[minor > 16]))
		file.Block = true
		g.Expect(network.Fulfill(t.Context(), file).Reason).To(Equal("ClaimConflict"))
	}
}

func TestALaterProviderIsRecognisedAndGetsNoTicket(t *testing.T) {
	g, p, network, session := onboarded(t, 18)
	p.Minor = 19
	p.Calls = nil
	_, _, result := network.Onboard(t.Context(), session.Provider, valid, "other")
	g.Expect(result).To(says(remote.ReasonUnsupported, "4.19"))
	g.Expect(network.SendHeartbeat(t.Context(), remote.Heartbeat{Session: session})).To(says(remote.ReasonUnsupported, "4.19"))
	g.Expect(p.Calls).To(HaveEach("GetDesiredClientState"))
}

func TestNothingIsSentToAProviderThatIsNotRecognised(t *testing.T) {
	g, p, network, session := onboarded(t, 17)
	p.Calls = nil
	other := odfprovider.New(2, 17)
	for cause, provider := range map[string]remote.Provider{
		p.Pin():             {Pin: other.Pin()},
		"unknown authority": {CA: other.CA(), ServerName: odfprovider.ServerName},
		"not provider-1":    {CA: p.CA()},
		"its key is":        {},
	} {
		provider.Endpoint = p.Endpoint
		_, _, result := network.Onboard(t.Context(), provider, valid, "other")
		g.Expect(result).To(says(remote.ReasonUntrusted, cause))
	}

	pin, _ := network.FetchPin(t.Context(), p.Endpoint)
	g.Expect(pin).To(Equal(p.Pin()))
	g.Expect(p.Calls).To(BeEmpty())

	session.Provider = remote.Provider{Endpoint: p.Endpoint, CA: p.CA(), ServerName: odfprovider.ServerName}
	g.Expect(network.Acknowledge(t.Context(), session)).To(done)
}

func TestEachRefusalHasItsCauseAndNoCredential(t *testing.T) {
	g, p, network, session := onboarded(t, 17)
	onboard := func(text, name string) outcome.Outcome {
		_, _, result := network.Onboard(t.Context(), session.Provider, text, name)
		return result
	}

	g.Expect(onboard(valid, "cluster").Reason).To(Equal("TokenAlreadyUsed"))
	g.Expect(onboard(valid, "other").Reason).To(Equal("TokenAlreadyUsed"))
	g.Expect(onboard(odfprovider.Ticket(ticket.Ticket{ID: "old", Expiry: 1}), "other")).To(says("TokenInvalid", "ticket (redacted)"))

	report := func() outcome.Outcome {
		return network.SendHeartbeat(t.Context(), remote.Heartbeat{Session: session}).Outcome
	}
	p.Consumers[session.ConsumerID].Enabled = false
	g.Expect(report().Reason).To(Equal("ConsumerDisabled"))
	g.Expect(network.Offboard(t.Context(), session, false).Reason).To(Equal(remote.ReasonErasureNotConfirmed))
	clear(p.Consumers)
	g.Expect(report()).To(says(remote.ReasonConsumerUnknown, `"(redacted)"`))
	g.Expect(network.Acknowledge(t.Context(), session).Reason).To(Equal(remote.ReasonConsumerUnknown))
	g.Expect(network.Offboard(t.Context(), session, false)).To(done)
	p.Minor = 15
	g.Expect(onboard(valid, "cluster")).To(says(remote.ReasonUnsupported, "none of the versions"))
	p.Down = true
	g.Expect(report()).To(And(says(remote.ReasonUnreachable, "connection refused"), HaveField("State", outcome.IsWaiting)))
	g.Expect(network.Offboard(t.Context(), session, true).Done()).To(BeFalse())
}

func TestAProviderCannotNameOtherSecrets(t *testing.T) {
	g, p, network, session := onboarded(t, 18)
	claim := remote.Claim{Session: session, Name: "b", Block: true, EncryptionMethod: "vault"}
	g.Expect(network.Fulfill(t.Context(), claim)).To(done)
	p.Tamper = func(config *pb.Config) {
		config.Resources = append(config.Resources, pb.NewResource("Secret", "webhook", map[string]string{"a": "b"}), pb.NewResource("StorageClass", "unknown", 1))
	}
	g.Expect(network.Fetch(t.Context(), claim).Secrets).To(And(HaveLen(2), Not(HaveKey("webhook"))))

	const staging = "csi.storage.k8s.io/node-stage-secret-name"
	for _, extra := range []map[string]string{
		{staging: "webhook"},
		{staging: "ceph-client-of-another"},
		{staging: "${pvc.name}"},
		{"encrypted": "false"},
	} {
		p.Extra = extra
		g.Expect(network.Fetch(t.Context(), claim)).To(And(HaveField("Reason", "UnreadableAnswer"), HaveField("Secrets", BeEmpty())))
	}

	p.Extra = map[string]string{"large": strings.Repeat("x", 2<<20)}
	g.Expect(network.Fetch(t.Context(), claim)).To(says("ProviderLimit", "larger than max"))
}
