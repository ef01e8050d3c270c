"""The SPARQL 1.1 service description, as a query, so that it comes in any graph format and lists the real graphs."""

from ontology.identifiers import is_iri
from workspace.errors import GlossatorError

_QUERY = """
PREFIX sd: <http://www.w3.org/ns/sparql-service-description#>
PREFIX formats: <http://www.w3.org/ns/formats/>
CONSTRUCT {
  ?service a sd:Service ; sd:endpoint ?service ; sd:supportedLanguage sd:SPARQL11Query ;
    sd:resultFormat formats:SPARQL_Results_JSON, formats:SPARQL_Results_XML, formats:SPARQL_Results_CSV,
      formats:SPARQL_Results_TSV, formats:Turtle, formats:N-Triples, formats:JSON-LD, formats:RDF_XML ;
    sd:defaultDataset ?dataset .
  ?dataset a sd:Dataset, void:Dataset ; void:sparqlEndpoint ?service ;
    sd:defaultGraph <urn:glossator:graph:curated> ; sd:namedGraph ?graph .
  <urn:glossator:graph:curated> a sd:Graph .
  ?graph a sd:NamedGraph ; sd:name ?graph .
} WHERE {
  VALUES (?service ?dataset) { (<ENDPOINT> <ENDPOINT#dataset>) }
  OPTIONAL { GRAPH ?graph {} }
}
"""


def description_query(endpoint: str) -> str:
    if not is_iri(endpoint):
        raise GlossatorError("The request's Host header is not a host name.")
    return _QUERY.replace("ENDPOINT", endpoint)
