<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>example</groupId><artifactId>shop</artifactId><version>1.0</version></parent>
  <artifactId>checkout</artifactId>
  <dependencies>
    <dependency><groupId>example</groupId><artifactId>discounts</artifactId><version>1.0</version></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId><version>debian</version></dependency>
    <dependency>
      <groupId>jescape</groupId>
      <artifactId>jescape-annotations</artifactId>
      <version>${env.JESCAPE_VERSION}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
