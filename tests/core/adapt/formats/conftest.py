"""One small network, as each program would save it."""

import pytest

from core.adapt.formats import read_network

BIF = """// A garden.
network garden { property "made; by hand"; }
variable Rain { type discrete [ 2 ] { yes, no }; }
variable Hose { type discrete[3] { off, low, high }; property position = (1, 2); }
variable Wet { type discrete [ 2 ] { wet, dry }; }
probability ( Rain ) { table 0.2, 0.8; }
probability ( Hose ) { table 0.5, 0.3, 0.2; } /* thirds would be dull */
probability ( Wet | Rain, Hose ) {
  (no, high) 0.6, 0.4;
  (yes, off) 0.7, 0.3;
  (no, off) 0.1, 0.9;
  (yes, high) 0.9, 0.1;
  (no, low) 0.4, 0.6;
  (yes, low) 0.8, 0.2;
}"""
WET = "0.7 0.3 0.8 0.2 0.9 0.1 0.1 0.9 0.4 0.6 0.6 0.4"
XML = f"""<?xml version="1.0"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
<BIF VERSION="0.3"><NETWORK>
<VARIABLE TYPE="nature"><NAME>Rain</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<VARIABLE><NAME> Hose </NAME><PROPERTY/>
<OUTCOME>off</OUTCOME><OUTCOME>low</OUTCOME><OUTCOME>high</OUTCOME></VARIABLE>
<VARIABLE><NAME>Wet</NAME><OUTCOME>wet</OUTCOME><OUTCOME>dry</OUTCOME></VARIABLE>
<DEFINITION><FOR>Rain</FOR><TABLE>0.2 <!-- no --> 0.8</TABLE></DEFINITION>
<DEFINITION><FOR>Hose</FOR><TABLE>0.5 0.3 0.2</TABLE></DEFINITION>
<DEFINITION><FOR>Wet</FOR><GIVEN>Rain</GIVEN><GIVEN>Hose</GIVEN><TABLE>{WET}</TABLE></DEFINITION>
</NETWORK></BIF>"""
XDSL = f"""<?xml version="1.0"?>
<smile version="1.0" id="Garden"><nodes>
<cpt id="Rain"><state id="yes"/><state id="no"/><probabilities>0.2 0.8</probabilities></cpt>
<cpt id="Hose"><state id="off"/><state id="low"/><state id="high"/>
<probabilities>
  0.5 0.3 0.2
</probabilities></cpt>
<cpt id="Wet"><state id="wet"/><state id="dry"/><parents>Rain Hose</parents>
<probabilities>{WET}</probabilities></cpt>
</nodes><extensions><genie><node id="Wet"><name>Wet lawn</name></node></genie></extensions>
</smile>"""
NET = r"""net { node_size = (80 40); HR_Desc = "Each node is 100% \"real\"; {honestly}."; }
node Rain { states = ("yes" "no"); }
discrete node Hose { label = ""; position = (1 2); states = ("off" "low" "high"); }
node Wet { label = "Wet lawn"; states = ("wet" "dry"); }
potential (Rain) { data = ( 0.2 0.8 ); }
potential (Hose |) { data = ( 0.5 0.3 0.2 ); }
potential (Wet | Rain Hose) {
  data = (((0.7 0.3)(0.8 0.2)(0.9 0.1))  % Rain=yes; 3 rows
          ((0.1 0.9)(0.4 0.6)(0.6 0.4))); % Rain=no
}"""
MIXED_NET = """net { }
node K { states = ("a" "b"); }
continuous node X { }
continuous node Y { }
potential (K) { data = (0.5 0.5); }
potential (X) { data = normal ( -1.5e-1, 4 ); }
potential (Y | X K) { data = ( normal (2 - 3 * X, 9) % K=a
  normal (X + -1, 0.25) ); }"""
PGMPY = """{"nodes": ["X", "Z", "Y"], "arcs": [["X", "Y"], ["Z", "Y"]], "cpds": {
"X": {"coefficients": {"(Intercept)": [1]}, "variance": [4], "parents": []},
"Z": {"coefficients": {"(Intercept)": [0]}, "variance": [1], "parents": []},
"Y": {"coefficients": {"Z": [5], "(Intercept)": [2], "X": [-3]}, "variance": [9],
      "parents": ["X", "Z"]}}}"""


@pytest.fixture(scope="session")
def files():
    gardens = {"a.bif": BIF, "a.xml": XML, "a.xdsl": XDSL, "a.net": NET}
    return {**gardens, "mixed.net": MIXED_NET, "linear.json": PGMPY}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("Сети é 网")


@pytest.fixture(scope="session")
def read(folder):
    def read(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_network(folder / name)

    return read
