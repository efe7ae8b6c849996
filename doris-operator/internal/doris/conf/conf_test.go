package conf

import (
	"path"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

const home = "/opt/apache-doris/be"

var env = Env{HomeVariable: home}

func TestAPortIsReadHoweverTheFileWasSaved(t *testing.T) {
	for name, text := range map[string]string{
		"plain":           "be_port=9161\n",
		"no last newline": "be_port = 9161",
		"CRLF":            "a = b\r\nbe_port = 9161\r\n",
		"CR":              "a = b\rbe_port = 9161\r",
		"byte-order mark": "\ufeffbe_port = 9161\n",
		"spaces and tabs": " \tbe_port\t =  9161 \t\n",
		"comments":        "# be_port = 1\nbe_port = 9161 # not 9060\n! be_port = 2\n",
		"double quotes":   `be_port = "9161" # quoted`,
		"single quotes":   `be_port='9161'`,
		"repeated":        "be_port = 1\nbe_port = 9161",
		"after shell":     "CUR_DATE=`date +%Y`\nJAVA_OPTS=\"-Xmx1g \\\n -Da=b\"\nbe_port = 9161",
	} {
		g := NewWithT(t)
		file, err := Parse([]byte(text))
		g.Expect(err).NotTo(HaveOccurred(), name)
		g.Expect(file.Port("be_port", 9060)).To(BeEquivalentTo(9161), name)
	}
}

func TestStoragePaths(t *testing.T) {
	for value, paths := range map[string][]string{
		``:                                      {home + "/storage"},
		`${DORIS_HOME}/storage`:                 {home + "/storage"},
		`$DORIS_HOME/a/;`:                       {home + "/a"},
		`/data/v1.2/doris.SSD`:                  {"/data/v1.2/doris.SSD"},
		`/a,medium:ssd; /b , medium:HDD`:        {"/a", "/b"},
		`"/a,medium:ssd,capacity:50;/b" # two`:  {"/a", "/b"},
		`/with#hash;/with#hash`:                 {"/with#hash"},
		"${DISKS}/1;${DISKS}/2\nDISKS = /mnt/x": {"/mnt/x/1", "/mnt/x/2"},
	} {
		file, _ := Parse([]byte("storage_root_path = " + value))
		NewWithT(t).Expect(file.StoragePaths(env)).To(Equal(paths), value)
	}
}

func TestAWrongValueIsRefusedByItsKeyAndNotQuoted(t *testing.T) {
	g := NewWithT(t)
	for _, value := range []string{"${secret}/a", "`secret`", "/", ";", ",medium:secret", "${A}\nA=${A}${A}secret"} {
		file, _ := Parse([]byte("storage_root_path = " + value))
		g.Expect(file.StoragePaths(env)).Error().To(MatchError(And(HavePrefix("storage_root_path "), Not(ContainSubstring("secret")))), value)
	}

	for _, value := range []string{"0", "-1", "65536", "secret", "99999999999"} {
		g.Expect(File{"be_port": value}.Port("be_port", 9060)).Error().To(MatchError(
			"be_port must be a whole number from 1 to 65535"), value)
	}

	g.Expect(Parse([]byte("a\x00=\x00b\x00"))).Error().To(MatchError(ContainSubstring("UTF-8")))
	g.Expect(Parse(make([]byte, MaxSize+1))).Error().To(MatchError(ContainSubstring("more than")))
}

func TestCachePaths(t *testing.T) {
	file, _ := Parse([]byte(`file_cache_path = [{"path": "/c1", "total_size": 1}, {"path": "${DORIS_HOME}/c2"}, {"path": "x", "storage": "memory"}]`))
	NewWithT(t).Expect(file.CachePaths("file_cache", env)).To(Equal([]string{"/c1", home + "/c2"}))
}

func TestOnlySettingsChangeTheHash(t *testing.T) {
	hash := func(text string) string {
		file, _ := Parse([]byte(text))
		return file.Hash()
	}

	NewWithT(t).Expect(hash("a=1\nb=2")).To(And(Equal(hash("# note\r\nb = 2\r\n\r\na = 1")), Not(Equal(hash("a=1\nb=3")))))
}

func TestTheLargestFileIsReadQuickly(t *testing.T) {
	began := time.Now()
	file, err := Parse([]byte("storage_root_path=" + strings.Repeat("${A}\\\n", MaxSize/16) + "\nA=" + strings.Repeat("x", MaxSize/4)))
	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(file.StoragePaths(env)).Error().To(MatchError(ContainSubstring("too long")))
	g.Expect(time.Since(began)).To(BeNumerically("<", 10*time.Second))
}

func FuzzParse(f *testing.F) {
	f.Add("storage_root_path = ${DORIS_HOME}/a,medium:ssd;'/b' # c\r\nbe_port=\"1\"\nX=$X\\\n")
	f.Add("\ufefffile_cache_path=[{\"path\":\"/c\"}]")

	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse([]byte(text))
		if err != nil {
			return
		}

		if again, err := Parse([]byte(strings.ReplaceAll(text, "\n", "\r\n"))); err == nil && again.Hash() != file.Hash() {
			t.Errorf("CRLF changes %v to %v", file, again)
		}

		storage, _ := file.StoragePaths(env)
		caches, _ := file.CachePaths("file_cache", env)
		for _, dir := range append(storage, caches...) {
			if !path.IsAbs(dir) || dir != path.Clean(dir) || dir == "/" || strings.Contains(dir, "$") {
				t.Errorf("%q cannot be mounted", dir)
			}
		}
	})
}

func TestAPodsVariableNeedsBracesUnlessAShellReadsIt(t *testing.T) {
	g := NewWithT(t)
	withData := Env{HomeVariable: home, "DATA": "/data"}

	g.Expect(File{"storage_root_path": "$DATA/a"}.StoragePaths(withData)).Error().To(MatchError(ContainSubstring("${NAME}")))
	g.Expect(File{"storage_root_path": "${DISK}", "DISK": "$DATA/a"}.StoragePaths(withData)).To(ConsistOf("/data/a"))
	g.Expect(File{"LOG_DIR": "$DATA/log"}.LogMountPoint("LOG_DIR", withData)).To(Equal("/data/log"))
}
