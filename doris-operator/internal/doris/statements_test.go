package doris

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAPasswordCannotAlterAStatement(t *testing.T) {
	g := NewWithT(t)

	g.Expect(SetRootPassword("123456")).To(Equal("SET PASSWORD = '" + hashOf123456 + "'"))
	g.Expect(SetRootPassword(`'; DROP USER x; \`)).To(MatchRegexp(`^SET PASSWORD = '\*[0-9A-F]{40}'$`))
}

func TestAUserNameCannotAlterAStatement(t *testing.T) {
	g := NewWithT(t)

	statement := createUserStatement(Account{User: `a'\`, Password: "123456"})

	g.Expect(statement).To(Equal(
		`CREATE USER IF NOT EXISTS 'a\'\\'@'%' IDENTIFIED BY PASSWORD '` + hashOf123456 + `'`))
}

func TestANodesNameAndHostCannotAlterAStatement(t *testing.T) {
	g := NewWithT(t)

	statement := dropStatement(Node{List: Brokers, Name: "a`b", Host: `x"\`, Port: "1"})

	g.Expect(statement).To(Equal("ALTER SYSTEM DROP BROKER `a``b` " + `"x\"\\:1"`))
}
