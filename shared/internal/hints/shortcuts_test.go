package hints_test

import (
	"fmt"
	"strings"
	"testing"
)

// listed gives each hint as its rule and line, with a minus before a line of the old side.
func listed(t *testing.T, patch string) string {
	t.Helper()
	var all []string
	for _, hint := range find(t, patch).Result().Hints {
		if hint.Before {
			hint.Line = -hint.Line
		}
		all = append(all, fmt.Sprintf("%s:%d", hint.Rule, hint.Line))
	}
	return strings.Join(all, " ")
}

// rows makes a patch of "FILE ROWS", with ¶ between rows and § between files. A file named with a + is new.
func rows(short string) (patch string) {
	for file := range strings.SplitSeq(short, "§") {
		path, text, _ := strings.Cut(file, " ")
		path, isNew := strings.CutPrefix(path, "+")
		one := changed(path, strings.Split(text, "¶")...)
		if isNew {
			one = strings.NewReplacer(
				"--- a/"+path,
				"new file mode 100644\n--- /dev/null",
				"@@ -1,0",
				"@@ -0,0",
			).Replace(
				one,
			)
		}
		patch += one
	}
	return patch
}

// wantEach takes a case on each line.
func wantEach(t *testing.T, want, cases string) {
	t.Helper()
	for short := range strings.Lines(strings.TrimSpace(cases)) {
		if got := listed(t, rows(strings.TrimSpace(short))); got != want {
			t.Errorf("got %q, want %q for %s", got, want, strings.TrimSpace(short))
		}
	}
}

func TestSuppressedChecks(t *testing.T) {
	wantEach(t, "suppressed_check:1", `
		a.go +f() //nolint:errcheck
		a.go +f() // #nosec G204
		a.go -f() //nolint:errcheck¶+f() //nolint:errcheck,gosec
		a.go +g(x) //nolint§b.go -y = 1 //nolint
		a.py +f("#")  # noqa: E501
		a.py +f()  # type: ignore[arg-type]  # noqa
		a.py +# pylint: disable-next=broad-except
		a.py +if x:  # pragma: no cover
		a.ts +// @ts-ignore
		a.ts +// @ts-expect-error it is late
		a.tsx +{/* eslint-disable-next-line react/no-danger */}
		a.js +/* c8 ignore next */
		a.rs +#[allow(dead_code)]
		a.rs +fn f<'a>(x: &'a str) {} // nosemgrep: it's fine
		A.java +  @SuppressWarnings("unchecked")
		A.cs +#pragma warning disable CS8618
		A.cs +[ExcludeFromCodeCoverage]
		a.cc +f();  // NOLINT(readability/casting)
		a.h +#pragma GCC diagnostic ignored "-Wall"
		a.rb +def f # rubocop:disable Metrics/AbcSize
		a.sh +# shellcheck disable=SC2086
		a.yml +  continue-on-error: true`)
	wantEach(t, "", `
		a.go +s := "//nolint"
		a.go +// The linter takes nolint as a directive.
		a.md +Write //nolint there.
		a.test.ts +// @ts-expect-error
		a.go -f() //nolint:errcheck // old¶+	g() //nolint:errcheck // new words
		a.py -f(a, b)  # noqa: E501¶+f(¶+    a, b¶+)  # noqa: E501
		a.py -x = f(a)  # noqa¶ y = 1¶+z  # noqa
		a.go +	n := newName(b) //nolint:gosec§b.go -m := oldName(a) //nolint:gosec
		a.ts -// eslint-disable-next-line @typescript-eslint/no-shadow¶+// eslint-disable-next-line ts/no-shadow`)
}

func TestStubs(t *testing.T) {
	wantEach(t, "stub:2", `
		a.go +func f() error {¶+	// TODO: implement¶+	return g()¶+}
		a.go  func f() error {¶-	return check(x)¶+	// TODO: check the signature¶+	_ = x¶+	return nil¶ }
		a.go +func f() (T, error) {¶+	return T{}, nil // TODO¶+}
		a.go +func f() {¶+	panic("not implemented")¶+}
		a.go +func f() {¶+	panic("not implemented")§a_test.go -	panic("not implemented")
		a.go +func f() error {¶+	return errors.New("TODO")¶+}
		a.go +x := g()¶+// TODO: implement the refund¶+return nil
		a.py +def f():¶+    pass  # TODO
		a.py +def f():¶+    raise NotImplementedError
		a.ts +f() {¶+  throw new Error('Method not implemented.');
		a.js +function f() {¶+  // In a real implementation, this would ask the bank.
		a.rs +fn f() {¶+    todo!()
		A.java +void f() {¶+  throw new UnsupportedOperationException("Not yet implemented");
		A.cs +{¶+    throw new System.NotImplementedException();
		a.c +int f(void) {¶+  /* FIXME */¶+  return 0;
		a.rb +def f¶+  # TODO: later¶+end
		a.py +def f():¶+    ...  # TODO
		a.ts +f() {¶+  // TODO: send it¶+  return Promise.resolve();
		a.ts +f() {¶+  throw new Error("refund is not implemented yet");
		A.cs +{¶+    // TODO: send it¶+    return Task.CompletedTask;`)
	wantEach(t, "", `
		a.go +x := g()¶+// TODO: implement this for Windows too¶+h(x)
		a.go +func f() {¶+	// TODO: make it quicker¶+	g()
		a.go +ctx := context.TODO()
		a.js +function f() {¶+  // 1. Encode the name.¶+  // TODO: implement the escapes¶+  let name = g()
		a.go +var errMissing = errors.New("not implemented")
		a.go +switch x {¶+default:¶+	panic("unimplemented")
		a_test.go +func (fake) Close() {¶+	panic("not implemented")
		a.js +throw new Error("todo not found")
		a.py +@abstractmethod¶+def f():¶+    raise NotImplementedError
		a.py +def f():¶+    raise NotImplementedError("subclasses say how")
		a.py +return NotImplemented
		a.py -  raise NotImplementedError('x')¶+    raise NotImplementedError(¶+        "x")
		a.rs -    todo!()§b.rs +        todo!()`)
}

func TestInsecureSettings(t *testing.T) {
	wantEach(t, "insecure_setting:1", `
		a.go +c := &tls.Config{InsecureSkipVerify: true}
		a.go -c.InsecureSkipVerify = false¶+c.InsecureSkipVerify = true
		a.go +InsecureSkipVerify: true,§a_test.go -InsecureSkipVerify: true,
		a.go -// InsecureSkipVerify: true,¶+InsecureSkipVerify: true,
		a.go +HostKeyCallback: ssh.InsecureIgnoreHostKey(),
		a.go +w.Header().Set("Access-Control-Allow-Origin", "*")
		a.js +new Agent({ "rejectUnauthorized": false })
		a.js +process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0'
		a.js +process.env["NODE_TLS_REJECT_UNAUTHORIZED"] = "0"
		a.py +requests.get(url, verify=False)
		a.py +c = ssl._create_unverified_context()
		a.py +run(command, shell=True)
		a.rs +.danger_accept_invalid_certs(true)
		A.java +c.setHostnameVerifier((host, session) -> true);
		A.java +http.csrf().disable();
		A.cs +h.ServerCertificateCustomValidationCallback = (a, b, c, d) => true;
		a.c +curl_easy_setopt(c, CURLOPT_SSL_VERIFYPEER, 0L);
		a.rb +http.verify_mode = OpenSSL::SSL::VERIFY_NONE
		a.sh +curl -sSk https://example.com
		a.sh -curl https://example.com¶+curl -k https://example.com
		a.py -App(allow_origins=[site])¶+App(allow_origins=["*"])
		Dockerfile +RUN wget --no-check-certificate https://example.com
		a.yaml +  privileged: true
		a.json +  "strictSSL": false,`)
	wantEach(t, "insecure_setting:1 suppressed_check:1", `a.go +InsecureSkipVerify: true, //nolint:gosec`)
	wantEach(t, "", `
		a.go +InsecureSkipVerify: options.Insecure,
		a.go +if c.InsecureSkipVerify == true {
		a.go +// Never set InsecureSkipVerify: true.
		a.go +fail("InsecureSkipVerify: true is not allowed")
		a_test.go +InsecureSkipVerify: true,
		testdata/a.json +{"insecure_skip_verify": true}
		a.py +if c.verify_mode == ssl.CERT_NONE:
		a.sh +curl -k https://localhost:8443
		a.sh +curl https://example.com | sort -k 2
		a.py -get(url,verify = False)¶+get(¶+    url, verify=False¶+)`)
}

func TestPasswordsInURLs(t *testing.T) {
	// The sign is put in late, so that this file holds nothing that looks like a password.
	at := strings.NewReplacer("©", "@", "≈", "=").Replace
	wantEach(t, "secret:1", at(`
		a.go +const url = "postgres://app:hunter2©db.internal/shop"
		.env +URL=redis://:s3cr3t-Pa55©localhost:6379
		a.md +mongodb+srv://app:%40supersecret©host
		A.java +"jdbc:mysql://host/shop?user=app&password≈hunter2"
		a.py +"postgres://app:P©ssw0rd!©db/shop"
		a.go +"app:hunter2©tcp(db:3306)/shop"
		a.go +"host=db user=app password≈hunter2 dbname=shop"
		a.json +"Server=db;Uid=app;Pwd≈hunter2;"
		a.py -"amqp://app:hunter2©host"¶+"amqp://app:hunter3©host"`))
	wantEach(t, "", at(`
		a.md +postgres://user:password©host postgres://postgres:postgres©host https://me:<token>©host
		a.sh +x://a:$PASS©h x://a:${DB_PASS}©h x://a:%s©h x://a:{{.Word}}©h x://a:#{word}©h x://a:****©h
		a.md +x://a:YOUR_WORD©h x://a:my-secret©h https://host:8080/©scope ssh://git©host:22 mailto:a:bcde©host
		a.go +"x://" + user + ":" + word + "©host?password≈" + word
		a.py +connect(host=name, password≈given)
		a.go +"%s:%s©tcp(db)/shop host=%s password≈%s"
		a.py -  'x://app:hunter2©host'¶+    "x://app:hunter2©host"`))
	if reason := find(t, rows(at("a.go +x://app:hunter2©host"))).Result().Hints[0].Reason; strings.Contains(
		reason,
		"hunter",
	) {
		t.Errorf("the hint repeats the password: %s", reason)
	}
}

func TestSkips(t *testing.T) {
	wantEach(t, "skipped_test:2", `
		+a_test.go +func TestA(t *testing.T) {¶+	t.Skip("only if it is flaky")
		+a.test.js +// a¶+it.skip('a', () => {
		+a.test.js +// a¶+test('a', { skip: true }, () => {
		+test_a.py +# a¶+@pytest.mark.skip(reason="if only")¶+def test_a():
		+test_a.py +# a¶+@pytest.mark.skipif(True, reason="a")¶+def test_a():
		+a_test.go +// a¶+func TestA(t *testing.T) { t.Skip() }
		+a.test.js +// a¶+test('a', { skip: 'later' }, () => {
		a_spec.rb  it "a" do¶+  skip
		a_spec.rb  # a¶-it "a" do¶+it "a", skip: true do
		ATest.java  // a¶-@Test¶+@Test @Disabled
		ATests.cs  // a¶-[Test]¶+[Test, Ignore("a")]
		+ATest.java +@Test¶+@Disabled¶+void a() {
		a_test.go  if testing.Short() {¶+	t.Skip()
		a_test.go  func TestA(t *testing.T) {¶+	return
		a_test.go  func TestA(t *testing.T) {¶+	t.Skip()§b_test.go -	t.Skip()`)
	wantEach(t, "skipped_test:1", "+a.test.js +\uFEFFit.skip('a', () => {")
	wantEach(t, "skipped_test:5",
		`+a_test.go +func TestA(t *testing.T) {¶+	if testing.Short() {¶+		t.Skip()¶+	}¶+	t.Skip()`)
	wantEach(t, "", `
		a_test.go +func TestA(t *testing.T) {¶+	if testing.Short() {¶+		t.Skip()
		+test_a.py +@pytest.mark.skipif(WINDOWS, reason="a")¶+def test_a():
		+a_spec.rb +it "a" do¶+  skip "a" unless linux?
		+a_test.go +func TestA(t *testing.T) {¶+	t.Skip("a")§b_test.go -func TestA(t *testing.T) {¶-	t.Skip("a")`)
}

func TestWeakenedTests(t *testing.T) {
	wantEach(t, "weakened_test:1", `
		a_test.go -t.Fatalf("got %d", n)¶+t.Logf("got %d", n)
		a_test.go -t.Fatalf("got %d", n)¶+t.Logf("got %d", n)¶+}¶+if m != 4 {¶+t.Fatalf("m is %d", m)
		test_a.py -assert code == 200¶+assert code in (200, 500)
		ATests.cs -n.Should().Be(3);¶+n.Should().NotBeNull();
		a_test.go -t.Errorf("got %d", n)¶+fmt.Printf("got %d", n)
		a_test.go -require.NoError(t, err)¶+// require.NoError(t, err)
		a_test.go -assert.Equal(t, 3, n)¶+assert.NotNil(t, n)
		a_test.go -if n != 3 {¶+if false && n != 3 {
		a.test.ts -expect(n).toBe(3)¶+expect(n).toBeDefined()
		a.test.ts -expect(n).toBe(3)¶+expect(n).toBeGreaterThanOrEqual(0)
		a.test.ts -expect(f(1)).toEqual(3)¶+expect(f(1)).toEqual(f(1))
		a.test.ts +expect(true).toBe(true)
		a.test.js -t.strictEqual(n, 3)¶+console.log(n)
		test_a.py -assert n == 3¶+assert n is not None
		test_a.py -assert n == 3¶+assert n
		test_a.py -assert n == 3¶+assert n == 3 or True
		test_a.py -assert n == 3¶+# assert n == 3
		test_a.py -self.assertEqual(n, 3)¶+self.assertEqual(n, n)
		test_a.py -self.assertEqual(n, 3)¶+self.assertTrue(True)
		test_a.py +except AssertionError:
		tests/a.rs -assert_eq!(f(), Ok(3));¶+assert!(f().is_ok());
		tests/a.rs -assert_eq!(n, 3);¶+println!("{n}");
		ATest.java -assertEquals(3, n);¶+assertNotNull(n);
		ATests.cs -Assert.Equal(3, n);¶+Assert.True(true);
		a_test.cc -EXPECT_EQ(n, 3);¶+EXPECT_GE(n, 0);
		a_spec.rb -expect(n).to eq(3)¶+expect(n).to be_truthy
		a_test.rb -assert_equal 3, n¶+puts n`)
	wantEach(t, "weakened_test:-2", `
		a_test.go -if n != 3 {¶-	t.Fatal(n)¶-}¶ }§b_test.go +t.Fatal(n)
		a_test.go -assert.Equal(t, 1, a)¶-assert.Equal(t, 2, b)¶+assert.Equal(t, 1, a)
		src/a.rs  mod tests {¶-    assert!(f());
		a_spec.rb  it "a" do¶-  expect(n).to eq(3)`)
	wantEach(t, "deleted_test:-1", `a_test.go -func TestA(t *testing.T) {¶ ¶-	t.Fatal(n)`)
	wantEach(t, "", `
		a_test.go -t.Fatalf("a")¶+t.Errorf("b")
		a_test.go -if err != nil {¶-	t.Fatal(err)¶-}¶+require.NoError(t, err)
		a_test.go -if a != b {¶-	t.Error(a)¶-}¶+checkSame(t, a, b)
		a_test.go -log(err.Error())
		a_test.go -	"github.com/stretchr/testify/assert"
		a_test.go -func helper(t *testing.T) {¶-	t.Fatal(1)¶-}
		a_test.go +t.Logf("got %d", n)
		a.test.js -const assert = require('assert')
		a.test.js -expect(a).toBe(1)¶ f()¶+expect(b).toBe(1)
		a.test.js -expect(n).toBe(3)¶+expect(¶+  n,¶+).toBe(3)
		a.test.js +expect(a).toEqual(a)
		test_a.py -# assert that it works
		test_a.py -assert x == 1¶+assert True in x
		src/a.rs -    assert!(f());
		a.py -assert n == 3`)
}

func TestADeletedTestFileIsAHintUnlessAllItsTestsMoved(t *testing.T) {
	deleted := header("a_test.go", "deleted file mode 100644\n--- a/a_test.go\n+++ /dev/null\n@@ -1,3 +0,0 @@\n"+
		"-func TestA(t *testing.T) {\n-\tt.Fatal()\n-func TestB(t *testing.T) {")
	for added, want := range map[string]string{
		"+b_test.go +func TestA(t *testing.T) {¶+func TestB(t *testing.T) {": "",
		"+b_test.go +func TestA(t *testing.T) {¶+func TestC(t *testing.T) {": "deleted_test:0",
		"+b.go +func TestA(t *testing.T) {¶+func TestB(t *testing.T) {":      "deleted_test:0",
	} {
		if got := listed(t, deleted+rows(added)); got != want {
			t.Errorf("got %q, want %q with %s", got, want, added)
		}
	}
}

func TestAPhraseAcrossTwoPartsOfALongRowIsFoundOnce(t *testing.T) {
	for _, lead := range []int{64<<10 - 10, 64<<10 - 100} {
		patch := changed("a.js", "+"+strings.Repeat(";", lead)+"rejectUnauthorized: false"+strings.Repeat(";", 200))
		if got := listed(t, patch); got != "insecure_setting:1" {
			t.Errorf("after %d bytes: got %q", lead, got)
		}
	}
}
