package pb_test

import (
	"encoding/hex"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// The bytes are worked out from the field numbers of Red Hat's protocol, and not from our own provider.proto.
func TestWireBytes(t *testing.T) {
	g := NewWithT(t)

	cases := []struct {
		message proto.Message
		wantHex string
	}{
		{
			message: &pb.Application{Ticket: "t", Name: "n", Version: "v"},
			wantHex: "0a0174 12016e 1a0176",
		},
		{
			message: &pb.Consumer{Id: "i"},
			wantHex: "0a0169",
		},
		{
			message: &pb.Heartbeat{
				ConsumerId:      "i",
				PlatformVersion: "p",
				Version:         "v",
				ClusterId:       "c",
				ClusterName:     "n",
				ClientName:      "l",
			},
			wantHex: "0a0169 120170 1a0176 220163 2a016e 32016c",
		},
		{
			message: &pb.HeartbeatReply{Channel: "c"},
			wantHex: "0a0163",
		},
		{
			message: &pb.Claim{
				Name:             "n",
				ConsumerId:       "i",
				EncryptionMethod: "e",
				Type:             pb.Claim_TYPE_BLOCK,
				Profile:          "p",
			},
			wantHex: "0a016e 120169 1a0165 2001 2a0170",
		},
		{
			message: &pb.Claim{Name: "n", Type: pb.Claim_TYPE_SHARED_FILE},
			wantHex: "0a016e",
		},
		{
			message: &pb.ClaimName{Name: "n", ConsumerId: "i"},
			wantHex: "0a016e 120169",
		},
		{
			message: &pb.Config{Resources: []*pb.Resource{{
				Name:        "n",
				Kind:        "k",
				Data:        []byte("{}"),
				Labels:      map[string]string{"a": "b"},
				Annotations: map[string]string{"c": "d"},
			}}},
			wantHex: "0a1a 0a016e 12016b 1a027b7d 22060a0161120162 2a060a0163120164",
		},
	}

	for _, test := range cases {
		encoded, err := proto.Marshal(test.message)

		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(hex.EncodeToString(encoded)).To(Equal(strings.ReplaceAll(test.wantHex, " ", "")))
	}
}

func TestServiceAndMethodNames(t *testing.T) {
	g := NewWithT(t)
	service := &pb.OCSProvider_ServiceDesc

	var methods []string
	for _, method := range service.Methods {
		methods = append(methods, method.MethodName)
	}

	g.Expect(service.ServiceName).To(Equal("provider.OCSProvider"))
	g.Expect(methods).To(HaveExactElements(
		"OnboardConsumer",
		"AcknowledgeOnboarding",
		"GetStorageConfig",
		"ReportStatus",
		"OffboardConsumer",
		"FulfillStorageClaim",
		"GetStorageClaimConfig",
		"RevokeStorageClaim",
		"GetDesiredClientState",
	))
}
