package connect

import (
	"io"
	"testing"

	. "github.com/onsi/gomega"
)

func TestPartsStayWithinTheLimits(t *testing.T) {
	g := NewWithT(t)

	for _, size := range []int64{0, 1, partSize, partSize + 1, 8 << 30, partSize * maxParts, 1 << 40} {
		parts := splitIntoParts(io.NewSectionReader(nil, 0, size))

		g.Expect(parts).NotTo(BeEmpty())
		g.Expect(len(parts)).To(BeNumerically("<=", maxParts))

		var total int64

		for _, part := range parts {
			_, offset, length := part.Outer()
			g.Expect(offset).To(Equal(total))
			g.Expect(offset % partSize).To(BeZero())

			total += length
		}

		g.Expect(total).To(Equal(size))
	}
}
